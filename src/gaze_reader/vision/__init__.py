"""From pixels to lines, cells and letter probabilities."""
