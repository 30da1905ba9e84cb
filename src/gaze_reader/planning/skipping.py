"""Algorithms 1 and 2 of Ferro et al.: go left to right, and skip what can be predicted."""

from gaze_reader.language.letter_code import END
from gaze_reader.language.lexical_map import CERTAIN, LetterPredictor, LexicalMap, strongest_error
from gaze_reader.language.lexicon import MAX_WORD_LENGTH, Lexicon
from gaze_reader.language.lexicon_prefixes import PrefixStatistics
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.planner import Guess, SeenLetters
from gaze_reader.planning.rivals import Rivals


class SkippingPlanner(LetterPlanner):
    """Skips a cell when the likeliest letter's probability is above the threshold."""

    def __init__(
        self, predictor: LetterPredictor, threshold: float, vocabulary: int, wary: bool
    ) -> None:
        super().__init__(threshold, vocabulary, wary)
        self._predictor = predictor

    def propose(self, seen: SeenLetters, threshold: float) -> int | Guess | None:
        text, confidence, predicted = "", 1.0, []
        for cell in range(MAX_WORD_LENGTH + 1):
            expected = self._predictor.expect(text)
            if cell in seen:
                letter, sure = seen[cell], expected.probability > self.threshold
                fits = letter == expected.letter if sure else letter in expected.possible
                if len(letter) > 1 or (self.wary and not fits):
                    return None
            elif expected.probability > threshold:
                letter = expected.letter
                confidence *= expected.probability
                predicted += [cell] * len(letter)
            else:
                return cell
            if letter == END:
                more_ink = any(later > cell and seen[later] != END for later in seen)
                return None if more_ink else Guess(text, confidence, tuple(predicted))
            text += letter
        return None

    def strongest_error(self, word: str) -> float:
        return strongest_error(self._predictor, word)


class MapPlanner(SkippingPlanner):
    """Algorithm 1: a lexical map predicts. The threshold defaults to the map's own."""

    def __init__(
        self,
        lexical_map: LexicalMap,
        threshold: float | None = None,
        wary: bool = True,
        rivals: Rivals | None = None,
    ) -> None:
        threshold = lexical_map.threshold if threshold is None else threshold
        super().__init__(lexical_map, threshold, lexical_map.vocabulary, wary)
        self.map, self.rivals = lexical_map, rivals


class PrefixPlanner(SkippingPlanner):
    """Algorithm 2: the counts of the lexicon's words that begin with the letters so far predict."""

    def __init__(self, lexicon: Lexicon, threshold: float = CERTAIN, wary: bool = True) -> None:
        super().__init__(PrefixStatistics(lexicon), threshold, len(lexicon), wary)
