"""Seeded pictures for the surfaces of the 3D worlds. Only `lettering` has text in it."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.media.image_files import load_images

Colour = Sequence[int]

_FONTS = (
    ("DejaVuSans", "DejaVuSerif-Bold", "DejaVuSansMono-Bold", "STIXGeneral"),
    ("DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneralBol"),
)
_FONT_PIXELS = 96
_POSTER_PIXELS = 512
_MOST_POSTERS = 32


def fonts_of(seed: int) -> list[Path]:
    """Odd and even seeds share no font, so that one can be tuned on and the other reported."""
    return [Path(matplotlib.get_data_path(), f"fonts/ttf/{name}.ttf") for name in _FONTS[seed % 2]]


def lettering(
    text: str, font: Path, capital_height: float, ink: Colour, ground: Colour
) -> tuple[Image, float, float]:
    """A plate with centred lines, and its width and height in the unit of `capital_height`."""
    face, lines = ImageFont.truetype(str(font), _FONT_PIXELS), text.splitlines()
    capital = -face.getbbox("H", anchor="ls")[1]
    width = round(max(map(face.getlength, lines)) + 1.4 * capital)
    height = round(capital * (1.6 * len(lines) + 0.6))
    plate = Pillow.new("RGB", (width, height), tuple(ground))
    for row, line in enumerate(lines, 1):
        place = width / 2, 1.6 * capital * row
        ImageDraw.Draw(plate).text(place, line, tuple(ink), face, anchor="ms")
    return np.array(plate), width * capital_height / capital, height * capital_height / capital


def any_colour(random: Generator, low: int = 30, high: int = 220) -> list[int]:
    return random.integers(low, high, 3).tolist()


def mottled(
    random: Generator, colour: Colour, size: tuple[int, int] = (192, 192), grain: float = 3.0
) -> Image:
    """Paint, wood or carpet: stains at three scales, of `grain` grey levels each."""
    layers = (random.standard_normal((cells, cells), np.float32) for cells in (4, 16, 64))
    stains = grain * np.sum([cv2.resize(layer, size) for layer in layers], axis=0)
    return (stains[..., None] + np.array(colour, np.float32)).clip(0, 255).astype(np.uint8)


def painted_wall(random: Generator, colour: Colour) -> Image:
    wall = mottled(random, colour, (128, 384), 1.5)
    wall[-16:] //= 3
    wall[238:244] -= wall[238:244] // 5
    return wall


def tiles(random: Generator, colour: Colour, grain: float) -> Image:
    floor = mottled(random, colour, (256, 256), grain)
    for joint in (floor[::64], floor[:, ::64]):
        joint -= joint // 4
    return floor


def door(random: Generator, colour: Colour) -> Image:
    leaf = mottled(random, colour, (180, 410), 4.0)
    cv2.rectangle(leaf, (0, 0), (179, 420), (70, 70, 75), 16)
    cv2.line(leaf, (22, 205), (50, 205), (200, 200, 200), 5, cv2.LINE_AA)
    if random.random() < 0.5:
        cv2.rectangle(leaf, (70, 50), (120, 180), (150, 135, 115), cv2.FILLED)
    leaf[-40:, 10:-10] = (160, 160, 160)
    return leaf


def packaging(random: Generator) -> Image:
    """A carton with bands and blots of colour."""
    carton = mottled(random, any_colour(random), (96, 128))
    for top in random.integers(0, 120, 2):
        carton[top : top + random.integers(4, 24)] = any_colour(random)
    for _ in range(2):
        centre, axes = random.integers(20, 80, 2).tolist(), random.integers(8, 30, 2).tolist()
        cv2.ellipse(carton, centre, axes, 0, 0, 360, any_colour(random), cv2.FILLED, cv2.LINE_AA)
    return carton


def bookcase(random: Generator) -> Image:
    """Rows of spines, which a text detector can take for letters."""
    case = mottled(random, (35, 45, 60), (192, 320))
    for bottom in range(58, 320, 64):
        case[bottom : bottom + 6] = (90, 130, 170)
        edges = np.cumsum(random.integers(5, 13, random.integers(8, 22)))
        for left, right in zip(edges, edges[1:], strict=False):
            case[bottom - random.integers(34, 54) : bottom, left : right - 1] = any_colour(random)
    return case


def figure(random: Generator) -> Image:
    """A person's outline in BGRA, 0.5 m by 1.75 m."""
    person = np.zeros((700, 200, 4), np.uint8)
    coat, trousers = (*any_colour(random, 20, 170), 255), (*any_colour(random, 20, 80), 255)
    skin = (*(np.array([130, 155, 200]) * random.uniform(0.4, 1.0)).tolist(), 255)
    limbs = [
        ((72, 380), (62, 670), trousers, 56),
        ((128, 380), (138, 670), trousers, 56),
        ((100, 52), (100, 110), skin, 40),
        ((100, 42), (100, 62), skin, 74),
        ((100, 175), (100, 340), coat, 128),
        ((48, 145), (20, 370), coat, 36),
        ((152, 145), (180, 370), coat, 36),
    ]
    for start, end, colour, thickness in limbs:
        cv2.line(person, start, end, colour, thickness, cv2.LINE_AA)
    cv2.ellipse(person, (100, 40), (39, 37), 0, 180, 360, trousers, cv2.FILLED, cv2.LINE_AA)
    folds = cv2.cvtColor(mottled(random, (220, 220, 220), (200, 700), 12), cv2.COLOR_BGR2BGRA)
    return cv2.multiply(person, folds, scale=1 / 255)


def photographs(folder: str) -> list[Image]:
    """The first pictures in `folder`, or with none, pictures from matplotlib's sample data."""
    if not folder:
        return _sample_pictures()
    found = sorted(Path(folder).expanduser().glob("[!.]*"))
    paths = (path for path in found if path.suffix.lower() in (".jpg", ".jpeg", ".png"))
    pictures = [_poster_sized(next(load_images(path))) for path in islice(paths, _MOST_POSTERS)]
    if not pictures:
        raise GazeReaderError(f"posters is {folder}; it must be a folder with .jpg or .png files")
    return pictures


def _poster_sized(picture: Image) -> Image:
    scale = _POSTER_PIXELS / max(picture.shape[:2])
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2BGR)


def _sample_pictures() -> list[Image]:
    """A US Navy portrait, cut above its name badge, and a relief map from survey data."""
    samples = Path(matplotlib.get_data_path(), "sample_data")
    portrait = next(load_images(samples / "grace_hopper.jpg"))[:420]
    with np.load(samples / "jacksboro_fault_dem.npz") as survey:
        heights = survey["elevation"]
    relief = cv2.convertScaleAbs(heights - heights.min(), alpha=255 / float(np.ptp(heights)))
    palettes = cv2.COLORMAP_SUMMER, cv2.COLORMAP_BONE
    return [portrait, portrait[:, 100:420], *(cv2.applyColorMap(relief, p) for p in palettes)]
