"""Text as tracks that keep their identity while the camera and the scene move."""
