"""Makes images/demo.gif: the simulated head reads a poster at a person's pace.

python docs/make_animation.py
"""

from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageDraw

from gaze_reader import Fixation, LoopSettings, Reader, SimSettings, Word, open_head, simulate
from gaze_reader.fonts import sans_font

TEXT = """\
A reader does not look at every letter. The eyes jump along
the line, and rest where the next word is in doubt. This robot
reads in the same way, and turns its head to see the rest."""
WIDTH, HEIGHT, PANEL, MARGIN = 720, 300, 124, 18
BACKGROUND, CAPTION, INK = (24, 28, 36), (140, 150, 165), (235, 238, 242)
FIXATION_MS, CLOSING_MS = 260, 3500


def slide(picture, caption, lines):
    """A BGR picture from the reader, above the text read so far."""
    view = Image.fromarray(picture[..., ::-1])
    view.thumbnail((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    canvas = Image.new("RGB", (WIDTH, HEIGHT + PANEL), BACKGROUND)
    canvas.paste(view, ((WIDTH - view.width) // 2, (HEIGHT - view.height) // 2))
    pen, text = ImageDraw.Draw(canvas), "\n".join(map(" ".join, lines.values()))
    pen.text((MARGIN, HEIGHT + 10), caption, CAPTION, sans_font(13))
    pen.text((MARGIN, HEIGHT + 36), text, INK, sans_font(20), spacing=7)
    return canvas


def main():
    reader = Reader(settings=LoopSettings(pace="human"))
    camera = {"width": WIDTH, "height": HEIGHT, "field_of_view": 0.7, "noise": 0.0}
    head = open_head(SimSettings(text=TEXT, span=1.5, **camera))
    lines, slides = defaultdict(list), []
    for event in simulate(reader, head):
        if isinstance(event, Word):
            lines[event.line].append(event.text)
        elif isinstance(event, Fixation) and lines:
            caption = "The camera's view, with the fovea and the path of the gaze"
            slides.append(slide(reader.annotated_view(), caption, lines))
    slides.append(slide(reader.scanpath_picture(), "All the views, stitched together", lines))
    palette = slides[-1].quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in slides)
    durations = [FIXATION_MS] * len(rest) + [CLOSING_MS]
    path = Path(__file__).parent / "images/demo.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
