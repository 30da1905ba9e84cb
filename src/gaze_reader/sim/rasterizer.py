"""Draws panels as a pinhole camera sees them, with a depth buffer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.camera import Camera
from gaze_reader.sim.panels import Panel, Texture

_NEAR_METRES = 0.05
_SUBPIXEL_BITS = 4
# Neighbours in one plane share their border pixels, which rounding would deal out in dashes.
_DEPTH_TIE = 1e-5


class Viewpoint(NamedTuple):
    """Where the lens is in the world, and the matrix that turns its rays into the world's."""

    position: Floats
    rotation: Floats


class Rendering(NamedTuple):
    """`inverse_depth` is 1 / metres along the optical axis, and 0 where nothing was drawn."""

    image: Image
    inverse_depth: Floats


def rasterize(panels: Sequence[Panel], camera: Camera, viewpoint: Viewpoint) -> Rendering:
    """The camera's distortion is ignored."""
    size = camera.height, camera.width
    target = Rendering(np.zeros((*size, 3), np.uint8), np.zeros(size, np.float32))
    in_world = np.array([panel.corners for panel in panels]).reshape(-1, 4, 3)
    # Homogeneous pixels: (x, y, 1) times depth.
    corners = (in_world - viewpoint.position) @ (viewpoint.rotation @ camera.matrix.T)
    origins = corners[:, 0]
    to_pixels = np.stack([corners[:, 1] - origins, corners[:, 3] - origins, origins], axis=-1)
    planes = _frustum(camera)
    outside = corners @ planes[:, :3].T + planes[:, 3] < 0
    facing = np.linalg.det(to_pixels) > 1e-6
    seen = np.flatnonzero(facing & ~outside.all(axis=1).any(axis=1))
    depths, crossed = corners[..., 2].mean(axis=1), outside.any(axis=1)

    def order(index: int) -> tuple[bool, float]:
        """Solid panels from near to far, so that hidden pixels cost little; then blended ones
        from far to near, over what is behind them."""
        blended = panels[index].texture.image.shape[2] == 4
        return blended, -depths[index] if blended else depths[index]

    for index in sorted(seen.tolist(), key=order):
        polygon = corners[index].tolist()
        for plane in planes[crossed[index]].tolist():
            polygon = _clip(polygon, plane)
        if len(polygon) >= 3:
            outline = [(x / depth, y / depth) for x, y, depth in polygon]
            _draw(target, panels[index].texture, to_pixels[index], outline)
    return target


def _frustum(camera: Camera) -> Floats:
    """Planes (a, b, c, d) with a x + b y + c z + d >= 0 for homogeneous pixels in view."""
    sides = [[1, 0, 1, 0], [0, 1, 1, 0], [-1, 0, camera.width, 0], [0, -1, camera.height, 0]]
    return np.array([[0, 0, 1, -_NEAR_METRES], *sides])


def _clip(polygon: list[list[float]], plane: list[float]) -> list[list[float]]:
    """One step of Sutherland and Hodgman's algorithm."""
    a, b, c, d = plane
    heights = [a * x + b * y + c * z + d for x, y, z in polygon]
    kept = []
    for index, (point, height) in enumerate(zip(polygon, heights, strict=True)):
        before, height_before = polygon[index - 1], heights[index - 1]
        if (height < 0) != (height_before < 0):
            share = height_before / (height_before - height)
            kept.append([p + share * (q - p) for p, q in zip(before, point, strict=True)])
        if height >= 0:
            kept.append(point)
    return kept


def _draw(
    target: Rendering, texture: Texture, to_pixels: Floats, outline: list[tuple[float, float]]
) -> None:
    """`to_pixels` takes (u, v, 1), from 0 to 1 over the panel, to homogeneous pixels."""
    xs, ys = zip(*outline, strict=True)
    left, top = max(0, math.floor(min(xs))), max(0, math.floor(min(ys)))
    window = np.s_[top : math.ceil(max(ys)) + 1, left : math.ceil(max(xs)) + 1]
    image, nearest = target.image[window], target.inverse_depth[window]
    if not nearest.size:
        return
    height, width = nearest.shape
    to_panel = cv2.invert(to_pixels)[1] @ ((1, 0, left), (0, 1, top), (0, 0, 1))
    a, b, c = to_panel[2].tolist()
    rows, columns = np.arange(height, dtype=np.float32), np.arange(width, dtype=np.float32)
    inverse_depth = (b * rows + c)[:, None] + a * columns
    shown = np.zeros((height, width), np.uint8)
    fixed_point = (np.subtract(outline, (left, top)) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.fillConvexPoly(shown, fixed_point, 1, cv2.LINE_8, _SUBPIXEL_BITS)
    shown &= inverse_depth > nearest + _DEPTH_TIE
    if not cv2.countNonZero(shown):
        return
    x, y = sum(xs) / len(xs), sum(ys) / len(ys)
    scale = a * (x - left) + b * (y - top) + c
    edges = to_pixels.T[:2].tolist()
    level = texture.level(*(scale * math.hypot(p - x * w, q - y * w) for p, q, w in edges))
    to_texels = ((level.shape[1], 0, -0.5), (0, level.shape[0], -0.5), (0, 0, 1)) @ to_panel
    blended = level.shape[2] == 4
    patch = cv2.warpPerspective(
        level,
        to_texels,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_CONSTANT if blended else cv2.BORDER_REPLICATE,
    )
    if blended:
        alpha = cv2.extractChannel(patch, 3)
        clear = cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2BGR)
        behind = cv2.multiply(image, clear, scale=1 / 255)
        cv2.add(cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), behind, image, shown)
        shown &= alpha > 127
    else:
        cv2.copyTo(patch, shown, image)
    cv2.copyTo(inverse_depth, shown, nearest)
