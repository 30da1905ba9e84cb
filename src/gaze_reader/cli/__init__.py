"""The gaze-reader command."""
