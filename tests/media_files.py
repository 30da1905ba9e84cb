"""Videos, animations and HEIC pictures, made as the programs that people use make them."""

import io
import struct
from fractions import Fraction

import av
import numpy as np
from PIL import Image

from gaze_reader.sim.page import PAPER, render_page


def slide(text, size=(384, 128)):
    page = render_page(text, margin=1.0)[: size[1], : size[0]]
    padding = ((0, size[1] - page.shape[0]), (0, size[0] - page.shape[1]))
    return np.pad(page, padding, constant_values=PAPER)


def save_video(path, pictures, seconds=0.1, codec="mpeg4", sound_seconds=0, options=None):
    """Grey pictures, `seconds` apart in a stream that claims 25 frames a second."""
    with av.open(f"file:{path}", "w", container_options=options) as container:
        stream = container.add_stream(codec, 25, {"qmax": "3"} if codec == "mpeg4" else {})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        sound = container.add_stream("aac", 8000, layout="mono") if sound_seconds else None
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "gray")
            frame.pts, frame.time_base = round(25 * seconds * index), Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if sound:
            silence = np.zeros((1, 8000 * sound_seconds), np.float32)
            frame = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            frame.sample_rate, frame.pts = 8000, 0
            container.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def set_display_matrix(path, a, b, c, d):
    """Write the matrix of an MP4's track header, as a phone does."""
    data = bytearray(path.read_bytes())
    matrix = [value << 16 for value in (a, b, 0, c, d, 0, 0, 0)]
    struct.pack_into(">8i", data, data.index(b"tkhd") + 44, *matrix)
    path.write_bytes(data)


def save_pages(path, pictures, **options):
    first, *others = map(Image.fromarray, pictures)
    first.save(path, save_all=True, append_images=others, **options)
    return path


def jpeg(picture, **options):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=90, **options)
    return file.getvalue()


def _box(kind, *parts, version=None):
    body = (b"" if version is None else bytes([version, 0, 0, 0])) + b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def _hevc(tile):
    """The decoder's configuration and the coded picture."""
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx265", 1, {"x265-params": "log-level=none:info=0"})
        stream.codec_context.height, stream.codec_context.width = tile.shape
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(tile), "gray")
        frame.pts = 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    with av.open(io.BytesIO(file.getvalue())) as container:
        return container.streams[0].codec_context.extradata, bytes(next(container.demux()))


def save_tiled_heic(path, picture):
    """A grid of two by two tiles. Item 1 is the grid, and items 2 to 5 are its tiles."""
    height, width = picture.shape
    tiles = [_hevc(tile) for row in np.vsplit(picture, 2) for tile in np.hsplit(row, 2)]
    items = [struct.pack(">4B2H", 0, 0, 1, 1, width, height), *(data for _, data in tiles)]
    entries = [_box(b"infe", struct.pack(">HH4sx", 1, 0, b"grid"), version=2)] + [
        _box(b"infe", struct.pack(">4BHH4sx", 2, 0, 0, 1, item, 0, b"hvc1")) for item in range(2, 6)
    ]
    properties = _box(
        b"ipco",
        _box(b"ispe", struct.pack(">II", width, height), version=0),
        _box(b"ispe", struct.pack(">II", width // 2, height // 2), version=0),
        _box(b"hvcC", tiles[0][0]),
    )
    uses = [struct.pack(">HBBB", item, 2, 2, 0x83) for item in range(2, 6)]

    def header(start):
        offsets = start + np.cumsum([0, *map(len, items)])
        places = [
            struct.pack(">HHHII", index + 1, 0, 1, offsets[index], len(item))
            for index, item in enumerate(items)
        ]
        return _box(b"ftyp", b"heic\0\0\0\0mif1heic") + _box(
            b"meta",
            _box(b"hdlr", struct.pack(">4x4s13x", b"pict"), version=0),
            _box(b"pitm", b"\0\1", version=0),
            _box(b"iinf", b"\0\5", *entries, version=0),
            _box(b"iref", _box(b"dimg", struct.pack(">6H", 1, 4, 2, 3, 4, 5)), version=0),
            _box(b"iprp", properties, _box(b"ipma", b"\0\0\0\5\0\1\1\1", *uses, version=0)),
            _box(b"iloc", b"\x44\0\0\5", *places, version=0),
            version=0,
        )

    path.write_bytes(header(len(header(0)) + 8) + _box(b"mdat", *items))
    return path
