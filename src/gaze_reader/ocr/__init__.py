"""From a strip of text to cells and letter probabilities."""
