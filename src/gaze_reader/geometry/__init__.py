"""Cameras, frames, the pan-tilt mount, and lines of text in a picture."""
