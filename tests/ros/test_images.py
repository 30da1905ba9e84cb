import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from camera_encodings import BAYER, PLAIN, YUV, image_fields
from gaze_reader.errors import GazeReaderError
from gaze_reader.media.bit_depth import BitDepth
from gaze_reader.ros.images import ENCODINGS, decode
from hypothesis import given
from hypothesis import strategies as st

PICTURE = cv2.resize(np.random.default_rng(0).integers(40, 220, (4, 8, 3), np.uint8), (1280, 240))


def message(encoding, /, **changes):
    return SimpleNamespace(**image_fields(PICTURE, encoding) | changes)


def error_of(pixels):
    wanted = cv2.resize(PICTURE, pixels.shape[1::-1])
    if pixels.ndim == 2:
        wanted = cv2.cvtColor(wanted, cv2.COLOR_BGR2GRAY)
    return cv2.absdiff(pixels, wanted).mean()


@pytest.mark.parametrize("encoding", PLAIN + YUV + BAYER)
def test_every_encoding_gives_the_picture_with_padded_rows_or_without(encoding):
    for padding in (0, 24):
        image = SimpleNamespace(**image_fields(PICTURE, encoding, padding, big_endian=padding > 0))
        pixels, preview = decode(image), decode(image, preview=True)
        assert pixels.shape[:2] == PICTURE.shape[:2] and error_of(pixels) < 4
        assert preview.shape[1] >= 320 and error_of(preview) < 7


@pytest.mark.parametrize("step", [0, 1280, 1280 * 3])
def test_a_step_that_contradicts_the_data_is_overruled(step):
    assert error_of(decode(message("yuyv", step=step))) < 4


def test_ten_bit_samples_are_not_black():
    samples = cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY).astype("<u2") * 4
    assert error_of(decode(message("mono16", data=samples.tobytes()))) == 0


def test_the_brightness_of_deep_images_does_not_follow_what_comes_and_goes():
    depth = BitDepth()

    def paper(bright_rows=0, bright_pixels=0, level=4095):
        samples = np.full(PICTURE.shape[:2], 800, "<u2")
        samples[:bright_rows] = samples[0, :bright_pixels] = level
        return decode(message("mono16", data=samples.tobytes()), bit_depth=depth)[-1, -1]

    assert [paper(), paper(bright_pixels=1), paper(bright_pixels=20, level=65535)] == [200] * 3
    assert [paper(bright_rows=5), *(paper() for _ in range(40))] == [50] * 41
    assert paper(bright_rows=5, level=65535) == 3
    assert [paper() for _ in range(40)][-1] == 200, "one garbled frame does not blind it for good"


@pytest.mark.parametrize(
    ("extension", "declared"),
    [(".jpg", "jpeg"), (".png", "png"), (".jpg", "rgb8; jpeg compressed bgr8")],
)
def test_compressed_images(extension, declared):
    image = SimpleNamespace(format=declared, data=cv2.imencode(extension, PICTURE)[1].ravel())
    assert error_of(decode(image)) < 2 and error_of(decode(image, preview=True)) < 2


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (message("bgr8", encoding="32FC1"), "'32FC1'; they must be mono8"),
        (message("bgr8", data=bytes(1001)), "cannot have 1001 bytes"),
        (message("bgr8", width=0), "0x240"),
        (message("bgr8", width=10**6), "1000000x240"),
        (SimpleNamespace(format="h264", data=b"\0\0\1"), "h264"),
    ],
)
def test_an_unusable_image_names_the_cause(image, cause):
    with pytest.raises(GazeReaderError, match=cause):
        decode(image)


@given(
    st.sampled_from(list(ENCODINGS)),
    *[st.integers(0, 9)] * 2,
    st.integers(0, 40),
    st.binary(max_size=300),
)
def test_any_image_is_decoded_or_refused(encoding, width, height, step, data):
    image = SimpleNamespace(
        encoding=encoding, width=width, height=height, step=step, data=data, is_bigendian=0
    )
    with suppress(GazeReaderError):
        assert decode(image).shape[:2] == (height, width)


def test_images_and_bags_need_neither_cv_bridge_nor_rclpy():
    """cv_bridge is built against one NumPy and breaks with the next."""
    program = (
        "import sys, gaze_reader.ros.replay; assert not {'rclpy', 'cv_bridge'} & {*sys.modules}"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
