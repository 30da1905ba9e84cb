"""Messages made from pixels and cameras."""

from array import array

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from gaze_reader import arrays
from gaze_reader.geometry.camera import Camera


def image_message(header: Header, pixels: arrays.Image) -> Image:
    height, width = pixels.shape[:2]
    return Image(
        header=header,
        height=height,
        width=width,
        encoding="mono8" if pixels.ndim == 2 else "bgr8",
        step=pixels.size // height,
        # Any other type of sequence is checked byte by byte, which takes 38 ms a frame.
        data=array("B", pixels.tobytes()),
    )


def camera_info_message(header: Header, camera: Camera) -> CameraInfo:
    return CameraInfo(
        header=header,
        width=camera.width,
        height=camera.height,
        distortion_model=camera.model,
        d=list(camera.distortion or [0.0] * 5),
        k=camera.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(camera.matrix @ np.eye(3, 4)).ravel(),
    )
