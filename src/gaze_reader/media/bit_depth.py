"""Samples of more than 8 bits, whose range nothing declares, brought down to 8."""

import numpy as np

from gaze_reader.arrays import Image

# Hot pixels and glints are clipped. Few enough are that a small word in the dark sets the range.
_MOST_CLIPPED_SHARE, _MOST_CLIPPED = 1e-3, 64
_SENSOR_BITS = (10, 12, 14, 16)
# With this many bits unused, print has 16 grey levels or fewer.
_TOO_DARK_BITS, _TOO_DARK_FRAMES = 4, 30


def _clipped(samples: Image) -> int:
    return min(int(_MOST_CLIPPED_SHARE * samples.size), _MOST_CLIPPED)


def full_range(samples: Image) -> Image:
    """One picture's integers or floats, scaled so that its bright parts are white."""
    levels = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0, neginf=0)
    rank = levels.size - 1 - _clipped(levels)
    white = float(np.partition(levels, rank, axis=None)[rank]) or float(levels.max())
    levels *= 255 / max(white, 1e-9)
    return np.clip(levels, 0, 255, out=levels).round().astype(np.uint8)


class BitDepth:
    """How many of a camera's 16 bits its sensor fills, at the low end.

    It rises at once, and falls only when a run of frames has been too dark to read. So the
    brightness does not follow what comes and goes in the picture.
    """

    def __init__(self) -> None:
        self._bits, self._dark_frames = _SENSOR_BITS[0], 0

    def eight_bits(self, samples: Image) -> Image:
        if samples.dtype == np.uint8:
            return samples
        samples = samples.astype(np.uint16, copy=False)
        needed = next(
            bits
            for bits in _SENSOR_BITS
            if np.count_nonzero(samples > (1 << bits) - 1) <= _clipped(samples)
        )
        self._dark_frames = self._dark_frames + 1 if needed <= self._bits - _TOO_DARK_BITS else 0
        if needed > self._bits or self._dark_frames >= _TOO_DARK_FRAMES:
            self._bits, self._dark_frames = needed, 0
        return np.minimum(samples >> (self._bits - 8), 255).astype(np.uint8)
