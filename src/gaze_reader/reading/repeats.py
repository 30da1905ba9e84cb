"""Tell a line that says something new from one that was reported before and is read again."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from os.path import commonprefix

from gaze_reader.reading.word_steps import ReadWord

SURE = 0.9
LEAST_LIKENESS = 0.6
# Fewer letters than this, such as "of the", turn up in two lines by chance.
TELLING_LETTERS = 8


@dataclass(frozen=True)
class Verdict:
    """`words` to remember, the `news` among them, and the earlier words that were `found` again."""

    words: list[ReadWord]
    news: list[ReadWord]
    found: list[ReadWord]


def judged(
    words: list[ReadWord], here: list[list[ReadWord]], elsewhere: list[list[ReadWord]]
) -> Verdict:
    """A line in which a word was clearly replaced is news as a whole; otherwise, what it adds."""
    matched: dict[int, ReadWord] = {}
    alignments = []
    for runs in (here, elsewhere):
        aligned = [(old, _alignment(words, old)) for old in runs]
        for old, pairs in sorted(aligned, key=lambda each: -len(each[1])):
            if pairs.keys() - matched.keys():
                matched = {new: old[was] for new, was in pairs.items()} | matched
                alignments.append((old, pairs))
    fresh = [index for index in range(len(words)) if index not in matched]
    sure = {index for index in fresh if words[index].confidence >= SURE}
    chance = len(sure) > len(matched) and all(
        2 * len(pairs) < len(old) for old, pairs in alignments
    )
    if chance or any(_replaces(sure, len(words), len(old), pairs) for old, pairs in alignments):
        return Verdict(words, words, [])
    kept = [_better(word, matched.get(index, word)) for index, word in enumerate(words)]
    news = [words[index] for index in fresh if index in sure or not matched]
    return Verdict(kept, news, list(matched.values()))


def resembles(new: list[ReadWord], old: list[ReadWord], share: float) -> bool:
    """Whether `share` of the shorter run's words are in the other, and one of them plainly."""
    pairs = _alignment(new, old)
    plain = any(_same(new[index], old[was], at_a_gap=False) for index, was in pairs.items())
    letters, total = (sum(len(word.text) for word in run) for run in ([new[i] for i in pairs], new))
    telling = letters >= min(TELLING_LETTERS, total / 2)
    return plain and telling and len(pairs) >= share * min(len(new), len(old))


def _alignment(new: list[ReadWord], old: list[ReadWord]) -> dict[int, int]:
    """Which of the old words each new one is, in order."""
    pairs: dict[int, int] = {}
    now, then = [*map(_key, new)], [*map(_key, old)]
    matcher = SequenceMatcher(None, now, then, autojunk=False)
    for kind, new_start, new_end, old_start, old_end in matcher.get_opcodes():
        same_letters = "".join(now[new_start:new_end]) == "".join(then[old_start:old_end])
        if kind == "replace" and same_letters:
            # Only a space was read differently.
            for index in range(new_start, new_end):
                pairs[index] = min(old_start + index - new_start, old_end - 1)
            continue
        for index in range(new_start, new_end):
            at_a_gap = index in (0, len(new) - 1) or old_end - old_start > new_end - new_start
            for was in range(old_start, old_end):
                if _same(new[index], old[was], at_a_gap):
                    pairs[index], old_start = was, was + 1
                    break
    return pairs


def _key(word: ReadWord) -> str:
    return word.text.casefold().strip(".,:;!?'\"")


def _same(new: ReadWord, old: ReadWord, at_a_gap: bool) -> bool:
    now, then = _key(new), _key(old)
    if now == then or _differ_by_a_twin(now, then):
        return True
    if at_a_gap and now.isalpha() and len(now) < len(then):
        # What is left of a word that is half hidden, of which the last letter may be misread.
        shared = max(len(commonprefix([now, then])), len(commonprefix([now[::-1], then[::-1]])))
        if shared >= max(len(now) - 1, 1):
            return True
    doubted = min(new.confidence, old.confidence) < SURE
    return doubted and SequenceMatcher(None, now, then).ratio() >= LEAST_LIKENESS


def _differ_by_a_twin(now: str, then: str) -> bool:
    """Blur makes "wil" of "will" with no sign of doubt, but "of" and "off" are two words."""
    single = {"".join(letter for letter, _ in groupby(text)) for text in (now, then)}
    return len(single) == 1 and now.isalpha() and min(len(now), len(then)) > 2


def _replaces(sure: set[int], new_count: int, old_count: int, pairs: dict[int, int]) -> bool:
    """Whether one of the `sure` words stands where the old line had another."""
    anchors = [(-1, -1), *sorted(pairs.items()), (new_count, old_count)]
    return any(
        old_end - old_start > 1 and not sure.isdisjoint(range(new_start + 1, new_end))
        for (new_start, old_start), (new_end, old_end) in zip(anchors, anchors[1:], strict=False)
    )


def _better(new: ReadWord, old: ReadWord) -> ReadWord:
    best = max(new, old, key=lambda word: (word.confidence >= SURE, len(word.text)))
    return replace(new, text=best.text, confidence=best.confidence)
