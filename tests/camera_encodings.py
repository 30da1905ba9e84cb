"""BGR pictures in the byte layouts that camera drivers send, written from their definitions."""

import cv2
import numpy as np

BAYER = [f"bayer_{order}{bits}" for order in ("rggb", "bggr", "gbrg", "grbg") for bits in (8, 16)]
PLAIN = ["mono8", "mono16", "8UC1", "rgb8", "bgr8", "rgba8", "bgra8"]
YUV = ["yuv422", "yuv422_yuy2", "yuyv", "uyvy", "nv12", "nv21", "nv24"]


def image_fields(bgr, encoding, padding=0, big_endian=False):
    """The fields of a sensor_msgs/Image, apart from its header."""
    planes = _planes(bgr, encoding)
    if encoding.endswith("16"):
        planes = [
            (plane * np.uint16(256) + 77).astype(">u2" if big_endian else "<u2") for plane in planes
        ]
    rows = [np.ascontiguousarray(plane).view(np.uint8).reshape(len(plane), -1) for plane in planes]
    step = rows[0].shape[1] + padding
    padded = [np.pad(r, ((0, 0), (0, padding * r.shape[1] // rows[0].shape[1]))) for r in rows]
    return {
        "height": bgr.shape[0],
        "width": bgr.shape[1],
        "encoding": encoding,
        "is_bigendian": int(big_endian),
        "step": step,
        "data": np.concatenate([plane.ravel() for plane in padded]),
    }


def _planes(bgr, encoding):
    if encoding in YUV:
        return _yuv_planes(bgr, encoding)
    if encoding.startswith(("mono", "8UC1")):
        return [cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)]
    colours = dict(zip("bgr", cv2.split(bgr), strict=True), a=np.full_like(bgr[..., 0], 255))
    if encoding in PLAIN:
        return [np.dstack([colours[letter] for letter in encoding[:-1]])]
    mosaic = np.empty_like(bgr[..., 0])
    for (row, column), letter in zip(np.ndindex(2, 2), encoding[6:10], strict=True):
        mosaic[row::2, column::2] = colours[letter][row::2, column::2]
    return [mosaic]


def _yuv_planes(bgr, encoding):
    y, v, u = cv2.split(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb))
    if encoding == "nv24":
        return [y, np.dstack([u, v])]
    y = (y * (219 / 255) + 16).astype(np.uint8)
    if encoding in ("nv12", "nv21"):
        return [y, np.dstack([u, v] if encoding == "nv12" else [v, u])[::2, ::2]]
    y0, y1, u, v = y[:, ::2], y[:, 1::2], u[:, ::2], v[:, ::2]
    return [np.dstack([u, y0, v, y1] if encoding in ("yuv422", "uyvy") else [y0, u, y1, v])]
