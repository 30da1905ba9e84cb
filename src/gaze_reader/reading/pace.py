"""A person's timing for words that have been recognised: where to look, and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass

from gaze_reader.human.page import DEFAULT_WIDTH, MOST_WIDTH, PageLine, wrap
from gaze_reader.human.readers import NEIGHBORS, HumanReaders
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.reading.options import ReadingOptions


@dataclass(frozen=True)
class PacedFixation:
    """`along` runs from 0 to 1 across the word with index `word`; below 0 is the space before."""

    word: int
    along: float
    seconds: float


class HumanPace:
    """One simulated person, who follows a text from run to run. It owns no clock."""

    def __init__(self, options: ReadingOptions, seed: int = 0) -> None:
        language = SurprisalOptions(options.language, options.lexicon, options.context)
        self._model, self._seed = language.model(NEIGHBORS), seed
        self.reset()

    def reset(self) -> None:
        """Begin a new text."""
        self._reader = HumanReaders(self._model, count=1, seed=self._seed)
        self._history: tuple[str, ...] = ()
        self._begun = False

    def fixations(self, texts: Sequence[str], starts_line: bool = True) -> list[PacedFixation]:
        """The scanpath over a run of printed words: a line, or the part of one that is in view."""
        # The empty token at the end is there to learn the history that the next run starts with.
        *tokens, after = tokens_of([*(text[:MOST_WIDTH] for text in texts), ""], self._history)
        self._history = after.history
        paced, done = [], 0
        for part in wrap(tokens, DEFAULT_WIDTH):
            sweeps = self._begun and starts_line and not done
            line = PageLine(part, opens_paragraph=not sweeps)
            scan = self._reader.read_line(line)
            for x, word, ms in zip(scan.paths.x[0], scan.paths.token[0], scan.ms[0], strict=True):
                along = (x - line.edges[word] - 1) / max(len(part[word].text), 1)
                paced.append(PacedFixation(done + int(word), float(along), float(ms) / 1000))
            self._begun, done = True, done + len(part)
        return paced
