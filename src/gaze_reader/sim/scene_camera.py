"""A camera that moves through panels: motion blur from depth, then the lens."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.camera import Camera
from gaze_reader.sim.panels import Panel
from gaze_reader.sim.rasterizer import Rendering, Viewpoint, rasterize

_FLOW_STRIDE = 8
_LEAST_BLUR_PIXELS = 0.5
_MOST_BLUR_PASSES = 5
# A strong barrel lens has no inverse in its corners, where its rays would need any canvas.
_MOST_CANVAS_WIDTHS = 2.0


class SceneCamera:
    def __init__(self, camera: Camera) -> None:
        self._pinhole = camera
        self._lens: Floats | None = None
        if camera.distortion:
            self._pinhole, self._lens = _covering_pinhole(camera)
        width, height = self._pinhole.width, self._pinhole.height
        self._grid = _pixel_grid(width, height)
        self._coarse_size = width // _FLOW_STRIDE, height // _FLOW_STRIDE
        self._coarse = cv2.resize(self._grid, self._coarse_size)

    def expose(self, panels: Sequence[Panel], end: Viewpoint, start: Viewpoint) -> Image:
        """A BGR image, exposed while the camera went from `start` to `end`."""
        rendering = rasterize(panels, self._pinhole, end)
        image = self._smear(rendering.image, self._flow(rendering, end, start))
        return image if self._lens is None else _sample(image, self._lens)

    def _flow(self, rendering: Rendering, end: Viewpoint, start: Viewpoint) -> Floats:
        """Pixels by which the scene moved during the exposure, on a coarse grid."""
        matrix = self._pinhole.matrix
        to_start = matrix @ start.rotation.T
        turn = to_start @ end.rotation @ np.linalg.inv(matrix)
        shift = to_start @ (end.position - start.position)
        inverse_depth = cv2.resize(rendering.inverse_depth, self._coarse_size)
        earlier = cv2.transform(cv2.merge([self._coarse, inverse_depth]), _affine(turn, shift))
        return self._coarse - earlier[..., :2] / np.maximum(earlier[..., 2:], 0.1)

    def _smear(self, image: Image, flow: Floats) -> Image:
        """The mean of 2**n copies along the flow, in n passes."""
        longest = float(np.abs(flow).max())
        if longest < _LEAST_BLUR_PIXELS:
            return image
        passes = min(max(1, math.ceil(math.log2(longest / 1.5))), _MOST_BLUR_PASSES)
        flow = cv2.resize(flow, self._grid.shape[1::-1])
        for index in range(passes):
            places = cv2.scaleAdd(flow, 0.5 ** (index + 1), self._grid)
            moved = _sample(image, places)
            image = cv2.addWeighted(image, 0.5, moved, 0.5, 0)
        return image


def _sample(image: Image, places: Floats) -> Image:
    both_in_first: Any = None  # OpenCV's type hints do not allow what its manual does.
    return cv2.remap(
        image, places, both_in_first, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _affine(turn: Floats, shift: Floats) -> Floats:
    """Takes (x, y, inverse depth, 1) to homogeneous pixels."""
    return np.column_stack([turn[:, :2], shift, turn[:, 2]])


def _pixel_grid(width: int, height: int) -> Floats:
    return np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1).astype(np.float32)


def _covering_pinhole(camera: Camera) -> tuple[Camera, Floats]:
    """A pinhole that sees all that the lens does, and where each of the lens's pixels is in it."""
    rays = camera.rays(_pixel_grid(camera.width, camera.height))
    offsets = rays[..., :2] / rays[..., 2:] * (camera.fx, camera.fy)
    most = _MOST_CANVAS_WIDTHS / 2 * np.array([camera.width, camera.height])
    cx, cy = np.ceil(np.minimum(np.abs(offsets).max(axis=(0, 1)), most)).astype(int).tolist()
    pinhole = Camera(2 * cx + 1, 2 * cy + 1, camera.fx, camera.fy, cx, cy)
    return pinhole, (offsets + (cx, cy)).astype(np.float32)
