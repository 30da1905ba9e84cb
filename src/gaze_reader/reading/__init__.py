"""The reading loop: frames and poses in, fixations and words out."""
