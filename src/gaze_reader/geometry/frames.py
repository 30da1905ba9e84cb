"""What the reading loop takes in."""

from collections.abc import Callable

from gaze_reader.arrays import Image
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.kinematics import Pose


class Frame:
    """One camera image, `time` seconds along any steady clock.

    `image` may be a function, which is called at most once and only if the pixels are needed.
    `preview` may give the same picture more cheaply: grey or BGR, and at least 320 pixels wide
    where the image is. A resting reader looks at nothing else.
    """

    def __init__(
        self,
        image: Image | Callable[[], Image],
        time: float,
        camera: Camera | None = None,
        pose: Pose | None = None,
        preview: Callable[[], Image] | None = None,
    ) -> None:
        self._image = image
        self._preview = preview
        self.time = time
        self.camera = camera
        self.pose = pose

    @property
    def image(self) -> Image:
        if callable(self._image):
            self._image = self._image()
        return self._image

    def preview(self) -> Image:
        return self._preview() if self._preview else self.image
