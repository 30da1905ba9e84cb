"""The fonts in which pages and letters are rendered, the same on every machine."""

from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont


def bundled_font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """One of matplotlib's fonts, found without importing matplotlib, which takes half a second."""
    package = find_spec("matplotlib")
    assert package and package.origin
    path = Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf"
    # Debian moves DejaVu to the system's folders, where Pillow finds it by name.
    file = str(path) if path.exists() else path.name
    # Left to itself, Pillow spaces letters with raqm on machines that have FriBiDi.
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def sans_font(size: int) -> ImageFont.FreeTypeFont:
    return bundled_font("DejaVuSans", size)
