"""The mosaic as one picture to read: for a word wider than the view, or one that has left it."""

from functools import cached_property

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.reading.mosaic import Mosaic


class Panorama:
    """Stands in for a view, until the mosaic next changes."""

    scale, exposures, is_live = 1.0, 1, False

    def __init__(self, mosaic: Mosaic) -> None:
        self._mosaic = mosaic
        self.grey = mosaic.grey.pixels

    @cached_property
    def image(self) -> Image:
        # Left black, the edge of unseen ground would pass for a stroke.
        seen = self._mosaic.depth.pixels > 0
        return np.where(seen, self.grey, np.uint8(np.median(self.grey[seen][::16])))

    def locate(self, points: Points) -> Points:
        return self._mosaic.grey.to_pixels(points)

    def shows(self, points: Points) -> Floats:
        return self._mosaic.seen(points)

    def seconds_to(self, points: Points) -> Floats:
        return np.zeros(len(points))
