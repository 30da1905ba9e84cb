"""What a word and a line say, from glances and fixations."""
