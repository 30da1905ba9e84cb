"""The error that users are meant to read."""


class GazeReaderError(Exception):
    """Bad input or a missing dependency. The message names the cause and needs no traceback."""
