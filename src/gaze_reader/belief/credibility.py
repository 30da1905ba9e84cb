"""Whether a line is text at all: leaves, bricks, fences and logos pass for a few letters."""

from gaze_reader.belief.steps import ReadWord
from gaze_reader.detection.refinement import SETTLED_SCORE
from gaze_reader.geometry.lines import SURE_SCORE, TextLine
from gaze_reader.geometry.strips import Located

# Letters that are expected to be right, if the line or its first word is sure, and if not.
FEW_LETTERS, MORE_LETTERS = 0.9, 1.4
CLEAR_WORD = 0.95
# A window or a grille can be a very clear letter, but the detector is less sure of it.
LONE_LETTER_SCORE = 0.88
# Poor print is still text if it makes this many words, or if it is all that a picture shows.
SEVERAL_WORDS = 3
CLOSE_UP_HEIGHT, CLOSE_UP_LETTERS = 0.6, 0.5


def is_credible(words: list[ReadWord], view: Located, line: TextLine) -> bool:
    letters = [_telling_letters(word.text) for word in words]
    sure_letters = sum(count * word.confidence for count, word in zip(letters, words, strict=True))
    if sum(letters) == 1 and line.score < LONE_LETTER_SCORE and not any(map(_has_digit, words)):
        return False
    sure_line = line.score >= SURE_SCORE
    clear = sure_line or words[0].confidence >= CLEAR_WORD
    if sure_letters >= (FEW_LETTERS if clear else MORE_LETTERS):
        return True
    if sure_line and _is_close_up(view, line):
        return sum(letters) >= 3 and sure_letters >= CLOSE_UP_LETTERS
    body = view.locate(line.outline(0.5))[:, 1]
    whole = body.min() >= 0 and body.max() <= len(view.image)
    return bool(whole) and sum(count > 1 for count in letters) >= SEVERAL_WORDS


def deserves_a_fixation(letters: int, view: Located, line: TextLine) -> bool:
    """Whether a line in which a glance saw so many letters could still prove to be text."""
    return letters >= 2 or line.score >= SETTLED_SCORE or _is_close_up(view, line)


def _telling_letters(text: str) -> int:
    """A pattern reads as one letter again and again, and any pole or wheel as an I or an O."""
    letters = set(filter(str.isalnum, text))
    return 0 if len(letters) == 1 and letters < set("IilOo") else len(letters)


def _has_digit(word: ReadWord) -> bool:
    return any(map(str.isdigit, word.text))


def _is_close_up(view: Located, line: TextLine) -> bool:
    top, bottom = (view.locate(line.at([line.length / 2], side)) for side in (-0.5, 0.5))
    return bool(abs(bottom - top)[0, 1] > CLOSE_UP_HEIGHT * len(view.image))
