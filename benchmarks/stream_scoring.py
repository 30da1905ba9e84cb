"""Scores of one stream's output: counts that add up over samples, and notes on each error."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scoring import plain_words
from stream_output import SURE, Output, Report

DEADLINE = 0.5
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def fault(self, kind: str, report: Report, label: str = "") -> None:
        self.counts[kind] += 1
        confidence = f" ({report.confidence:.2f})" if report.confidence < 1 else ""
        self.notes.append(f"{report.time:6.2f} s  {label or kind}: {report.text!r}{confidence}")


def _plain(text: str) -> list[str]:
    return plain_words([text])


def score_words(
    output: Output,
    labels: Iterable[str],
    optional: Iterable[str] = (),
    split: Callable[[str], list[str]] = _plain,
) -> Score:
    """Each label can be claimed once. A word that comes again after that is `repeated`."""
    score = Score()
    wanted, spare = (Counter(split(" ".join(texts))) for texts in (labels, optional))
    score.counts["labels"] = wanted.total()
    for report in output.words:
        for word in split(report.text):
            if wanted[word]:
                wanted[word] -= 1
                score.counts["right"] += 1
                kind = "right"
            elif spare[word]:
                spare[word] -= 1
                continue
            else:
                kind = "repeated" if word in wanted or word in spare else "wrong"
                score.fault(kind, report._replace(text=word))
            if report.confidence > SURE:
                score.counts.update(["sure", f"sure and {kind}"])
    if missed := list(wanted.elements()):
        score.notes.append(f"missed: {' '.join(missed)}")
    return score


def f1(counts: Counter) -> float:
    given = counts["right"] + counts["wrong"] + counts["repeated"]
    return 2 * counts["right"] / (given + counts["labels"]) if given + counts["labels"] else 1.0


def score_display(output: Output, before: list[str], after: list[str], change: float) -> Score:
    """`before` and `after` are the display's lines, of which one changes. Texts must be exact."""
    score = Score(Counter(changes=1))
    before, after = ([" ".join(line.split()) for line in lines] for lines in (before, after))
    new = next(line for line, old in zip(after, before, strict=True) if line != old)
    first = [line.text for line in output.lines if line.time < change]
    score.counts["first right"] = int(first == before)
    if first != before:
        score.notes.append(f"at first: {first}")
    later = [line for line in output.lines if line.time >= change]
    found = next((line for line in later if line.text == new), None)
    if found is None:
        score.notes.append(f"missed: {new!r}")
    elif found.time - change > DEADLINE:
        score.fault("late", found)
    else:
        score.counts["in time"] += 1
    for line in later:
        if line is not found:
            score.fault("other lines", line, "repeated" if line.text in after else "wrong")
    if output.blocks is not None:
        read = [report for report in output.blocks if report.block.state == "read"]
        timely = [report.text for report in read if report.time <= change + DEADLINE]
        whole = "\n".join(after)
        right = len({r.block.id for r in read}) == 1 and timely[-1:] == [whole] == [read[-1].text]
        score.counts["blocks right"] = int(right)
        if not right:
            score.notes += [f"{r.time:6.2f} s  {_name(r)}: {r.text!r}" for r in output.blocks]
    return score


def score_signs(output: Output, drive) -> Score:
    """Texts must be exact. Words and lines have no identity, so identical signs go by number."""
    texts = [sign.text for sign in drive.signs]
    score = score_words(output, texts, split=str.split)
    score.counts["signs"] = len(texts)
    words = Counter(word for report in output.words for word in report.text.split())
    for sign in drive.signs:
        if not all(words[word] for word in sign.text.split()):
            score.notes.append(f"{drive.last_whole(sign):6.2f} s  left unread: {sign.text!r}")
    lines = Counter(report.text for report in output.lines)
    for text, copies in Counter(texts).items():
        score.counts["read"] += min(copies, *(words[word] for word in text.split()))
        given = [lines[line] for line in text.splitlines()]
        score.counts["once"] += max(0, min(*given, copies) - max(0, max(given) - copies))
    wanted = Counter(line for text in texts for line in text.splitlines())
    for report in output.lines:
        if wanted[report.text]:
            wanted[report.text] -= 1
        else:
            score.fault("other lines", report, "repeated line" if report.text in wanted else "line")
    _false_numbers(score, "false numbers", output.words, texts)
    if output.blocks is not None:
        read = [report for report in output.blocks if report.block.state == "read"]
        _false_numbers(score, "false numbers in blocks", read, texts)
        _score_blocks(score, {report.block.id: report for report in read}.values(), drive)
    return score


def _false_numbers(score: Score, kind: str, reports: list[Report], texts: Sequence[str]) -> None:
    true = set(_NUMBER.findall(" ".join(texts)))
    for report in reports:
        if set(_NUMBER.findall(report.text)) - true:
            score.fault(kind, report)


def _score_blocks(score: Score, last_revisions: Iterable[Report], drive) -> None:
    """A block belongs to the sign nearest its corners, in the frame of its stamp."""
    claims = {sign: [] for sign in drive.signs}
    for report in last_revisions:
        stamp, centre = report.block.stamp, np.reshape(report.block.corners, (4, 2)).mean(axis=0)
        outlines = {sign: drive.outline(sign, stamp) for sign in drive.signs}
        offsets = {sign: np.abs(at.mean(axis=0) - centre) for sign, at in outlines.items()}
        sign = min(offsets, key=lambda sign, offsets=offsets: np.hypot(*offsets[sign]))
        if (offsets[sign] <= np.ptp(outlines[sign], axis=0)).all():
            claims[sign].append(report)
        else:
            score.fault("other blocks", report, f"{_name(report)} is on no sign")
    for index, (sign, reports) in enumerate(claims.items()):
        if [report.text for report in reports] == [sign.text]:
            score.counts["blocks right"] += 1
        elif not reports:
            score.notes.append(f"{drive.last_whole(sign):6.2f} s  sign {index} left with no block")
        else:
            for report in reports:
                label = f"{_name(report)}, one of {len(reports)} for sign {index} {sign.text!r}"
                score.fault("other blocks", report, label)


def _name(report: Report) -> str:
    return f"block {report.block.id} revision {report.block.revision} ({report.block.state})"
