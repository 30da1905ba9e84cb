"""The pixels of sensor_msgs images, from rclpy or from a bag, without cv_bridge."""

from typing import Any

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.media.bit_depth import BitDepth

MAX_PIXELS = 50_000_000

# ROS names a Bayer pattern by its first row, OpenCV by its second.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_LAYOUTS = {
    "mono": (1, None),
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
# Encoding: samples a pixel, bytes a sample, and the conversion to grey or BGR.
ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    **{
        f"{layout}{bits}": (samples, bits // 8, code)
        for layout, (samples, code) in _LAYOUTS.items()
        for bits in (8, 16)
    },
    "8UC1": (1, 1, None),
    "8UC3": (3, 1, None),
    "8UC4": (4, 1, cv2.COLOR_BGRA2BGR),
    "yuv422": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
    "nv12": (1, 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, 1, cv2.COLOR_YUV2BGR_NV21),
    "nv24": (1, 1, cv2.COLOR_YCrCb2BGR),
}
# Rows of `step` bytes for each row of pixels, where a chroma plane follows the luma plane.
_PLANAR = {"nv12": 1.5, "nv21": 1.5, "nv24": 3.0}
_LUMA_SAMPLE = {"yuv422": 1, "uyvy": 1, "yuv422_yuy2": 0, "yuyv": 0} | dict.fromkeys(_PLANAR, 0)
_JPEG_MAGIC = b"\xff\xd8"
_PREVIEW_WIDTH = 320


def decode(message: Any, preview: bool = False, bit_depth: BitDepth | None = None) -> Image:
    """Grey or BGR pixels of an Image or a CompressedImage.

    A preview may be smaller and without colour, where that is cheaper. Give all of a camera's
    images the same `bit_depth`, so that 16-bit ones keep their brightness.
    """
    bit_depth = bit_depth or BitDepth()
    data = np.frombuffer(message.data, np.uint8)
    try:
        if not hasattr(message, "format"):
            samples = _unpack(data, message, bit_depth)
            return _preview(samples, message) if preview else _convert(samples, message.encoding)
        if preview and data[:2].tobytes() == _JPEG_MAGIC:
            half = cv2.imdecode(data, cv2.IMREAD_REDUCED_GRAYSCALE_2)
            if half is not None and half.shape[1] >= _PREVIEW_WIDTH:
                return half
        return _decompress(data, message.format, bit_depth)
    except cv2.error as error:
        raise GazeReaderError(f"an image cannot be decoded: {error.err}") from error


def _preview(samples: Image, message: Any) -> Image:
    encoding, width, height = message.encoding, message.width, message.height
    if encoding.startswith("bayer"):
        return _convert(samples, encoding)
    stride = max(1, width // (2 * _PREVIEW_WIDTH))
    size = (width // stride, max(1, height // stride))
    small = (
        cv2.resize(samples[:height], size, interpolation=cv2.INTER_NEAREST)
        if stride > 1
        else samples[:height]
    )
    if encoding in _LUMA_SAMPLE:
        return cv2.extractChannel(small, _LUMA_SAMPLE[encoding])
    return _convert(small, encoding)


def _decompress(data: Image, declared_format: str, bit_depth: BitDepth) -> Image:
    pixels = cv2.imdecode(data, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH) if data.size else None
    if pixels is None:
        raise GazeReaderError(f"a compressed image ({declared_format}) is not a JPEG or a PNG")
    _check_size(pixels.shape[1], pixels.shape[0])
    pixels = bit_depth.eight_bits(pixels)
    # image_transport compresses a Bayer mosaic as if it were grey.
    source = declared_format.partition(";")[0]
    if source.startswith("bayer") and source in ENCODINGS and pixels.ndim == 2:
        return _convert(pixels, source)
    return pixels


def _unpack(data: Image, message: Any, bit_depth: BitDepth) -> Image:
    """The 8-bit samples without their row padding, as OpenCV's conversion wants them."""
    encoding, width, height = message.encoding, message.width, message.height
    if encoding not in ENCODINGS:
        raise GazeReaderError(f"images are {encoding!r}; they must be {', '.join(ENCODINGS)}")
    _check_size(width, height)
    samples, depth, _ = ENCODINGS[encoding]
    row_bytes, row_count = width * samples * depth, int(height * _PLANAR.get(encoding, 1))
    # Drivers get `step` wrong more often than the length of the data.
    step_fits = row_bytes <= message.step and message.step * row_count <= data.size
    step = message.step if step_fits else data.size // row_count
    if step < row_bytes or (not step_fits and data.size % row_count):
        raise GazeReaderError(
            f"a {width}x{height} {encoding} image with step {message.step} "
            f"cannot have {data.size} bytes"
        )
    rows = data[: step * row_count].reshape(row_count, step)
    if encoding == "nv24":
        chroma = rows[height:].reshape(height, -1)[:, : 2 * width].reshape(height, width, 2)
        return np.dstack([rows[:height, :width], chroma[..., ::-1]])
    pixels = np.ascontiguousarray(rows[:, :row_bytes])
    if depth == 2:
        pixels = bit_depth.eight_bits(pixels.view(">u2" if message.is_bigendian else "<u2"))
    return pixels if samples == 1 else pixels.reshape(height, width, samples)


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise GazeReaderError(f"an image is {width}x{height}; it may have 1 to {MAX_PIXELS} pixels")


def _convert(pixels: Image, encoding: str) -> Image:
    code = ENCODINGS[encoding][2]
    return pixels if code is None else cv2.cvtColor(pixels, code)
