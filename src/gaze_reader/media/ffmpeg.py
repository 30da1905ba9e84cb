"""Decode a video with PyAV, keeping the file's times and rotation, and noticing its damage."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.media.formats import JPEG_END, MAX_PIXELS, check_length, damaged, too_large
from gaze_reader.media.transparency import flattened
from gaze_reader.pixels import grey

PREVIEW_SIDE = 360
_ASSUMED_RATE = 25
# FFmpeg plays a text file as a terminal would show it.
_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")
# These store their length. For the rest, FFmpeg gives an estimate.
_MEASURED_FORMATS = ("mov", "matroska", "flv", "asf")
_LENGTH_TOLERANCE = 0.5


def decoded_frames(path: Path, container_format: str | None = None) -> Iterator[Frame]:
    """Decoding goes on past damage, which is raised at the end."""
    with _open(path, container_format) as container:
        stream = container.streams.best("video")
        if not stream or not stream.codec_context or stream.codec_context.name in _TEXT_CODECS:
            raise _unknown(path)
        if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
            raise too_large(path)
        stream.codec_context.options = {"max_pixels": str(2 * MAX_PIXELS)}
        # More threads would cost more CPU in all.
        stream.codec_context.thread_count = 1
        decoder, converter = _Decoder(container, stream), None
        for picture, time in _timed(decoder.pictures(), stream.average_rate or _ASSUMED_RATE):
            converter = converter or _Converter(picture)
            preview = cache(partial(converter.preview, picture))
            yield Frame(partial(converter.image, picture), time, preview=preview)
        if converter is None:
            raise _unknown(path)
        if fault := decoder.fault():
            raise damaged(path, fault)
    check_length(path)


def _open(path: Path, container_format: str | None) -> Any:
    # FFmpeg takes what comes before a colon for a protocol, and a playlist may name other hosts.
    options = {"protocol_whitelist": "file"}
    opener: Any = partial(
        av.open, f"file:{path}", format=container_format, container_options=options
    )
    try:
        try:
            return opener()
        except UnicodeDecodeError:  # Python 3.10's PyAV stops at a title that is not UTF-8.
            return opener(metadata_errors="ignore")
    except av.FFmpegError:
        check_length(path)
        raise _unknown(path) from None


def _unknown(path: Path) -> GazeReaderError:
    return GazeReaderError(f"{path} is damaged, or is not an image, a PDF or a video")


class _Decoder:
    def __init__(self, container: Any, stream: Any) -> None:
        self._container, self._stream = container, stream
        self._start = (container.start_time or 0) / av.time_base
        self._end = self._longest_step = 0.0
        self._first_fault: float | None = None

    def pictures(self) -> Iterator[Any]:
        for packet in self._packets():
            yield from self._decode(packet)
        yield from self._decode(None)

    def fault(self) -> str:
        """What was wrong, once all the pictures are taken."""
        length = self._stored_length()
        # How long the last frame stays may be known only from that length.
        if self._end + self._longest_step + _LENGTH_TOLERANCE < length:
            return f"it ends after {self._end - self._start:.1f} of its {length:.1f} s"
        if self._first_fault is not None:
            return f"a frame near {self._first_fault:.1f} s cannot be decoded"
        return ""

    def _stored_length(self) -> float:
        name = self._container.format.name.partition(",")[0]
        if name == "avi":  # FFmpeg shortens its duration to suit the size of the file.
            return float(self._stream.frames * self._stream.time_base)
        return (self._container.duration or 0) / av.time_base if name in _MEASURED_FORMATS else 0

    def _packets(self) -> Iterator[Any]:
        try:
            # The sound may outlast the pictures, and counts in the length.
            for packet in self._container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None:
                    end = (stamp + (packet.duration or 0)) * packet.time_base
                    step = float(end) - max(self._end, self._start)
                    self._longest_step = max(self._longest_step, step)
                    self._end = max(self._end, float(end))
                if packet.stream.index != self._stream.index or not packet.size:
                    continue
                if packet.is_corrupt or self._is_half_a_jpeg(packet):
                    self._note_fault()
                else:
                    yield packet
        except av.FFmpegError:
            self._note_fault()

    def _is_half_a_jpeg(self, packet: Any) -> bool:
        return self._container.format.name == "mjpeg" and JPEG_END not in bytes(packet)

    def _decode(self, packet: Any) -> Iterator[Any]:
        try:
            pictures = self._stream.decode(packet)
        except av.FFmpegError:
            self._note_fault()
            return
        for picture in pictures:
            if picture.is_corrupt:
                self._note_fault()
            picture.time_base = self._stream.time_base
            yield picture

    def _note_fault(self) -> None:
        if self._first_fault is None:
            self._first_fault = max(self._end - self._start, 0)


def _timed(pictures: Iterator[Any], rate: float) -> Iterator[tuple[Any, float]]:
    """Where a stamp is missing or steps back, as between joined files, one interval passes."""
    time, last_stamp = None, None
    for picture in pictures:
        stamp = picture.time
        if time is None:
            time = 0.0
        elif stamp is None or last_stamp is None or stamp <= last_stamp:
            time += 1 / float(rate)
        else:
            time += stamp - last_stamp
        last_stamp = stamp
        yield picture, time


class _Converter:
    """Turns pictures as the first one's display matrix says."""

    def __init__(self, first: Any) -> None:
        stored = first.side_data.get("DISPLAYMATRIX")
        matrix = np.frombuffer(bytes(stored), np.int32).reshape(3, 3) if stored else np.eye(3)
        self._transposed = abs(matrix[0, 1]) > abs(matrix[0, 0])
        across, down = matrix[:2, :2].sum(axis=0)
        self._steps = (-1 if down < 0 else 1), (-1 if across < 0 else 1)
        self._is_transparent = any(part.is_alpha for part in first.format.components)
        self._to_colour, self._to_grey = VideoReformatter(), VideoReformatter()

    def image(self, picture: Any) -> Image:
        layout = "rgba" if self._is_transparent else "bgr24"
        pixels = self._to_colour.reformat(picture, format=layout, threads=1).to_ndarray()
        return flattened(self._upright(pixels)) if self._is_transparent else self._upright(pixels)

    def preview(self, picture: Any) -> Image:
        if self._is_transparent:
            return grey(self.image(picture))
        shrink = max(1, min(picture.width, picture.height) // PREVIEW_SIDE)
        size = picture.width // shrink, picture.height // shrink
        small = self._to_grey.reformat(picture, *size, "gray", interpolation="AREA", threads=1)
        return self._upright(small.to_ndarray())

    def _upright(self, pixels: Image) -> Image:
        pixels = pixels.swapaxes(0, 1) if self._transposed else pixels
        return np.ascontiguousarray(pixels[:: self._steps[0], :: self._steps[1]])
