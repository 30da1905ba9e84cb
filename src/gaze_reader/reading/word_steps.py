"""What passes between the reading loop and the reading of one line."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.strips import Located


class View(Located, Protocol):
    """The newest pixels. The loop may change them whenever a line's reading pauses."""

    @property
    def exposures(self) -> int:
        """How many aligned frames are averaged in `image`."""

    @property
    def is_live(self) -> bool:
        """Whether more frames may come, and a head may be waiting for the next look."""

    def seconds_to(self, points: Points) -> Floats:
        """How long the head needs before each point can be looked at."""


@dataclass(frozen=True, eq=False)
class StillView:
    """One image, with lines given in its own pixels."""

    image: Image
    exposures: int = 1
    is_live = False

    def locate(self, points: Points) -> Points:
        return points

    def seconds_to(self, points: Points) -> Floats:
        return np.zeros(len(points))


@dataclass(frozen=True, eq=False)
class Look:
    """The next look goes to `point`. One that is not `foveal` takes in many words coarsely."""

    point: Points
    foveal: bool = True


@dataclass(frozen=True)
class MoreFrames:
    """The pixels are too noisy to settle a word; a view that averages more frames would help."""


@dataclass(frozen=True, eq=False)
class ReadWord:
    """`outline` is a polygon in the line's coordinates. The next word may start at `end`."""

    text: str
    confidence: float
    outline: Points
    end: float
    fixations: int
    predicted: tuple[int, ...]
    novel: bool

    def repeats(self, earlier: "ReadWord") -> bool:
        """Whether this is the same print again, as where two pieces of one line overlap."""
        if self.text not in earlier.text:
            return False
        middle = self.outline.mean(axis=0).tolist()
        return cv2.pointPolygonTest(earlier.outline.astype(np.float32), middle, False) > 0


Step: TypeAlias = Look | MoreFrames | ReadWord
