"""Where the text is in a picture, and in what order it is read."""
