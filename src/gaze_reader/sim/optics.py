"""What a turning camera sees of a flat picture, and what its sensor adds."""

from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.camera import Camera
from gaze_reader.sim.settings import SimSettings

_WALL = (110, 110, 110)


class Optics:
    """The picture hangs square to the base frame, centred on its forward axis."""

    def __init__(self, settings: SimSettings, span: float) -> None:
        self._settings, self._span = settings, span
        pinhole = Camera.from_field_of_view(settings.width, settings.height, settings.field_of_view)
        distortion = (settings.distortion, 0.0, 0.0, 0.0, 0.0) if settings.distortion else ()
        self.camera = replace(pinhole, distortion=distortion)
        grid = np.stack(np.meshgrid(np.arange(settings.width), np.arange(settings.height)), -1)
        self._rays = self.camera.rays(grid).astype(np.float32) if distortion else None
        self._random = np.random.default_rng(settings.seed)
        # Each frame's noise is a slice of one long draw, which is ten times cheaper than a new one.
        draw = self._random.standard_normal(2 * 3 * settings.width * settings.height, np.float32)
        self._noise = np.rint(draw * settings.noise).astype(np.int16)
        self._source: Image | None = None
        self._hung: tuple[Image, Floats]

    def render(self, picture: Image, rotation: Floats, earlier: Floats) -> Image:
        """A BGR image, exposed while the camera turned from `earlier` to `rotation`."""
        if picture is not self._source:
            self._source, self._hung = picture, self._hang(picture)
        image = self._project(rotation)
        smear = np.abs((rotation.T @ earlier)[:2, 2]) * self.camera.fx
        if smear.max() >= 1.5:
            image = cv2.blur(image, (round(smear[0]) | 1, round(smear[1]) | 1))
        return self.sense(image)

    def sense(self, image: Image) -> Image:
        """`image` in the scene's light, with sensor noise."""
        if image.ndim == 2:
            image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        if self._settings.brightness < 1:
            image = cv2.convertScaleAbs(image, alpha=self._settings.brightness)
        if not self._settings.noise:
            return image
        start = self._random.integers(image.size)
        noise = self._noise[start : start + image.size].reshape(image.shape)
        return cv2.add(image, noise, dtype=cv2.CV_8U)

    def zoom(self, picture: Image) -> float:
        """Camera pixels per pixel of `picture`, straight ahead."""
        across, down = self.camera.width / picture.shape[1], self.camera.height / picture.shape[0]
        return self._span * across or min(across, down)

    def _hang(self, picture: Image) -> tuple[Image, Floats]:
        """The picture at the camera's resolution or less, and the map from base rays onto it."""
        camera, (height, width), zoom = self.camera, picture.shape[:2], self.zoom(picture)
        if zoom < 1:
            size = max(1, round(width * zoom)), max(1, round(height * zoom))
            picture, zoom = cv2.resize(picture, size, interpolation=cv2.INTER_AREA), 1.0
            width, height = size
        focal = camera.fx / zoom
        return picture, np.array(
            [[focal, 0, width / 2 - 0.5], [0, focal, height / 2 - 0.5], [0, 0, 1]]
        )

    def _project(self, rotation: Floats) -> Image:
        picture, onto_picture = self._hung
        homography, camera = onto_picture @ rotation, self.camera
        corners = camera.rays([(x, y) for x in (0, camera.width) for y in (0, camera.height)])
        if self._rays is None and (corners @ rotation[2]).min() > 0:
            return cv2.warpPerspective(
                picture,
                homography @ np.linalg.inv(camera.matrix),
                (camera.width, camera.height),
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderValue=_WALL,
            )
        if self._rays is None:
            grid = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), -1)
            self._rays = camera.rays(grid).astype(np.float32)
        x, y, z = cv2.split(cv2.transform(self._rays, homography))
        z = np.maximum(z, 1e-3)  # What is behind the head is wall, not a mirror image.
        across, down = cv2.divide(x, z), cv2.divide(y, z)
        return cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderValue=_WALL)
