"""The font in which pages and letters are rendered."""

from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont


def sans_font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's DejaVu Sans, found without importing matplotlib, which takes half a second."""
    package = find_spec("matplotlib")
    assert package and package.origin
    bundled = Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    # Debian moves the font to the system's folders, where Pillow finds it by name.
    return ImageFont.truetype(str(bundled) if bundled.exists() else bundled.name, size)
