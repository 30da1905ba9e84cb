"""The error that users are meant to read."""

from gaze_reader.terminal import printable


class GazeReaderError(Exception):
    """Bad input or a missing dependency. The message names the cause and needs no traceback."""

    def __str__(self) -> str:
        # It quotes the bad input, and goes to logs and ROS messages.
        return printable(super().__str__())
