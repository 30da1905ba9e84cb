"""Why text is left unread, for the diagnostics and the `read` service."""

import numpy as np

from gaze_reader.reading.events import TextBlock
from gaze_reader.ros.intake import Intake

HEAD_TROUBLE = {
    "wrong way": "the image moves against the joints, so the head is stopped; check "
    "head.pan_sign, head.tilt_sign and head.camera_roll, or run `gaze-reader calibrate`",
    "not responding": "the head does not follow; text out of view is given up",
}
ILLEGIBLE = "some print cannot be made out; it may be too small, blurred or covered"
# As a share of the frame's longer side. A block's outline may end a letter short of the edge.
_EDGE = 0.04


def why_out_of_sight(intake: Intake) -> str:
    """Why there is text that the camera could not be brought to see whole, or "" if none is."""
    head = intake.reader.state.head
    unreadable = [block for block in intake.reader.blocks() if block.state == "unreadable"]
    if head == "wrong way" or (unreadable and head in HEAD_TROUBLE):
        return HEAD_TROUBLE[head]
    if not any(_meets_the_edge(block, intake) for block in unreadable):
        return ""
    if head == "fixed":
        return "text runs out of the fixed camera's view"
    return "text runs beyond the head's reach"


def _meets_the_edge(block: TextBlock, intake: Intake) -> bool:
    assert intake.frame
    size = np.array(intake.frame.image.shape[1::-1])
    corners = np.array(block.corners)
    return bool(np.minimum(corners, size - corners).min() < _EDGE * size.max())
