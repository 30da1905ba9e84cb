"""Image, video and document files."""
