from itertools import count, groupby

from gaze_reader.reading.events import TextBlock, Word
from gaze_reader.view.standing_words import StandingWords


def test_replaced_corrected_and_erased_words_go_and_the_rest_keep_their_places():
    standing, numbers, lines = StandingWords(), count(1), count()

    def report(block, *texts):
        for text, line in zip(texts, lines, strict=False):
            for word in text.split():
                standing.add(next(numbers), Word(word, 1, (0, 0, 9, 9), line, 0, (), False, block))

    def revise(block, text, state="read"):
        return standing.revise(TextBlock(block, 0, state, text, 1.0, 0.0, (), (0, 0, 1)))

    def shown():
        rows = groupby(standing.words.values(), lambda word: word.line)
        return [" ".join(word.text for word in row) for _, row in rows]

    report(0, "Gate 5 open", "Gate 7 closed")
    report(1, "Way oul here")
    report(0, "Gate 7 open")
    assert revise(0, "Gate 5 open\nGate 7 open") == [4, 5, 6]
    report(1, "out")
    assert revise(1, "Way out here") == [8]
    assert shown() == ["Gate 5 open", "Gate 7 open", "Way out here"]
    revise(0, "Gate 5 open\nGate 7 open", "gone")
    assert shown() == ["Way out here"]
