"""A virtual pan-tilt head over a rendered text, an image, a video or a webcam."""
