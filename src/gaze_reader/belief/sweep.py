"""The periphery's pass along a line: one glance after another, each slow only if it must be."""

from collections.abc import Iterator
from dataclasses import replace

from gaze_reader.belief.credibility import deserves_a_fixation
from gaze_reader.belief.glance import SLOW, Periphery, Stretch, glance, is_shaky
from gaze_reader.belief.steps import Pixels, Saccade, Span
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located, runs_off_image
from gaze_reader.ocr.bands import ink_span
from gaze_reader.ocr.recognition import Recogniser

# In line heights. Long glances waste the least on cut words, and short ones answer sooner.
STILL_GLANCE, LIVE_GLANCE = 32, 8
# What runs on for longer without a space is a pattern, and would cost its length squared.
LONGEST_WORD_HEIGHTS = 100


def ink_within(view: Located, line: TextLine, span: Span) -> tuple[float, float]:
    """The arc lengths to read between, on the span's `line` as fitted to the ink."""
    first, last = ink_span(view, line)
    return 0.0 if span.starts_in_space else first, line.length if span.ends_in_space else last


def sweep(
    view: Pixels, line: TextLine, span: Span, recogniser: Recogniser, periphery: Periphery
) -> Iterator[Saccade | list[Stretch]]:
    """Each glance, and then the whole stretches that it shows."""
    first, last = ink_within(view, line, span)
    start, reach = first, (LIVE_GLANCE if view.is_live else STILL_GLANCE) * line.height
    while start < last:
        end = last if last - start < 1.3 * reach else start + reach
        yield Saccade(line.at(min(start + 2 * line.height, (start + end) / 2)), foveal=False)
        stretches = glance(view, line, start, end, recogniser, periphery)
        if is_shaky(stretches):
            yield Saccade(line.at((start + end) / 2), foveal=False)
            stretches = glance(view, line, start, end, recogniser, SLOW)
        if end < last and len(stretches) == 1:
            if reach > LONGEST_WORD_HEIGHTS * line.height:
                return
            reach *= 2
            continue
        if start == first and not span.starts_in_space:
            if not deserves_a_fixation(sum(len(one.cells) for one in stretches), view, line):
                return
            stretches[0] = replace(stretches[0], before=_room(view, line, first - line.height))
        if end == last and not span.ends_in_space:
            stretches[-1] = replace(stretches[-1], after=_room(view, line, last + line.height))
        whole = stretches[:-1] if end < last else stretches
        yield whole
        start = whole[-1].end if end < last else end


def _room(view: Located, line: TextLine, position: float) -> float:
    return 0.0 if runs_off_image(view, line, position, position) else line.height
