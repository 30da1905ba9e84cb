"""Repack the English trigram of pocketsphinx 5 as src/gaze_reader/data/english_trigram.npz.

pip install pocketsphinx && python training/pack_english_trigram.py

pocketsphinx has no wheel for several platforms, so the product ships the model without it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import LogMath, NGramModel, get_model_path
from wordfreq import word_frequency

from gaze_reader.language.trigram import BLOCK, MODEL_FILE, BackoffTrigram

SOURCE = get_model_path("en-us/en-us.lm.bin")
HEADER = b"Trie Language Model\x03"
NATS_PER_UNIT = LogMath().log_to_ln(1)
# Log probabilities are rounded to this, so that each fits a byte, and each id fits two.
NATS = 0.125
MOST_WORDS = 1 << 16


class NGrams(NamedTuple):
    """`history` indexes the n-grams that are one word shorter."""

    history: np.ndarray
    word: np.ndarray
    log_probability: np.ndarray
    log_backoff: np.ndarray


def read_trie(raw: bytes) -> tuple[list[str], NGrams, NGrams, NGrams]:
    """The file holds three tables of values, the n-grams under their newest word, and the words."""
    assert raw.startswith(HEADER)
    size, pairs, triples, _ = np.frombuffer(raw, "<u4", 4, len(HEADER)).tolist()
    offset = len(HEADER) + 16
    tables = np.frombuffer(raw, "<f4", 3 << 16, offset).reshape(3, -1)
    offset += tables.nbytes
    words = np.frombuffer(raw, "<f4, <f4, <u4", size + 1, offset)
    offset += words.nbytes
    id_bits = size.bit_length()
    offset, *middle = bit_fields(raw, offset, pairs, id_bits, 16, 16, triples.bit_length())
    offset, oldest, last_values = bit_fields(raw, offset, triples, id_bits, 16)
    newer = np.repeat(np.arange(size), np.diff(words["f2"]))
    older, backoffs, values = (field[: len(newer)] for field in middle[:3])
    ending = np.repeat(np.arange(len(newer)), np.diff(middle[3][: len(newer) + 1]))
    keys = older * size + newer
    order = np.argsort(keys)
    opening = order[np.searchsorted(keys[order], oldest[:triples] * size + older[ending])]
    return (
        raw[offset + 4 :].decode().split("\0")[:size],
        NGrams(np.zeros(size, int), np.arange(size), words["f0"][:size], words["f1"][:size]),
        NGrams(older, newer, tables[0][values], tables[1][backoffs]),
        NGrams(opening, newer[ending], tables[2][last_values[:triples]], np.zeros(triples)),
    )


def bit_fields(raw: bytes, offset: int, count: int, *widths: int) -> tuple:
    """The offset after `count` + 1 packed records, then each of their fields."""
    length = ((count + 1) * sum(widths) + 7) // 8
    at_each_byte = np.ndarray(length, "<i8", raw, offset, (1,))
    bits, fields = np.arange(count + 1) * sum(widths), []
    for width in widths:
        fields.append(at_each_byte[bits >> 3] >> (bits & 7) & (1 << width) - 1)
        bits += width
    return offset + length + 8, *fields


def costs(logs: np.ndarray, kind: type) -> np.ndarray:
    return np.round(logs * -NATS_PER_UNIT / NATS).clip(max=np.iinfo(kind).max).astype(kind)


def new_indices(kept: np.ndarray, count: int) -> np.ndarray:
    indices = np.full(count, -1)
    indices[kept] = np.arange(len(kept))
    return indices


def pack(words: list[str], *orders: NGrams) -> dict[str, np.ndarray]:
    """Ids go by probability, so the gaps between the ids that follow one history are small."""
    rarity = [0 if word == "<s>" else 1 - word_frequency(word, "en") for word in words]
    kept = np.argsort(rarity, kind="stable")[:MOST_WORDS]
    kept = kept[np.argsort(-orders[0].log_probability[kept], kind="stable")]
    ids = new_indices(kept, len(words))
    arrays = {
        "nats": np.array(NATS),
        "words": np.frombuffer("\n".join(words[i] for i in kept).encode(), np.uint8),
        "unigram_costs": costs(orders[0].log_probability[kept], np.uint8),
    }
    for name, shorter, longer in (("bigram", *orders[:2]), ("trigram", *orders[1:])):
        history, word = new_indices(kept, len(shorter.word))[longer.history], ids[longer.word]
        rows = np.lexsort((word, history))
        rows = rows[(history[rows] >= 0) & (word[rows] >= 0)]
        history, word = history[rows], word[rows]
        gaps = np.where(np.diff(history, prepend=-1), word, np.diff(word, prepend=0))
        arrays |= {
            f"{name}_counts": np.bincount(history, minlength=len(kept)).astype(np.uint16),
            f"{name}_starts": np.searchsorted(history, np.arange(0, len(kept), BLOCK)),
            f"{name}_backoffs": costs(shorter.log_backoff[kept], np.int8),
            # Low and high bytes compress better apart.
            f"{name}_gaps": np.array([gaps & 255, gaps >> 8], np.uint8),
            f"{name}_costs": costs(longer.log_probability[rows], np.uint8),
        }
        kept = rows
    return arrays


def largest_error(arrays: dict[str, np.ndarray]) -> float:
    """Against pocketsphinx itself, in nats, along a random walk that the model finds likely."""
    packed, original = BackoffTrigram(arrays), NGramModel.readfile(SOURCE)
    words = arrays["words"].tobytes().decode().split("\n")
    chance, (older, newer), errors = np.random.default_rng(0), packed.ids(["<s>", "the"]), []
    for _ in range(5000):
        logs = packed.after(older, newer)
        likely = np.argmax(logs + chance.gumbel(size=len(logs)))
        for word in {likely, chance.integers(len(words))} - {*packed.ids(["<s>"])}:
            exact = NATS_PER_UNIT * original.prob([words[word], words[newer], words[older]])
            errors.append(abs(logs[word] - exact))
        older, newer = newer, likely
    return max(errors)


if __name__ == "__main__":
    arrays = pack(*read_trie(Path(SOURCE).read_bytes()))
    np.savez_compressed(MODEL_FILE, **arrays)
    print(
        f"{MODEL_FILE.stat().st_size / 1e6:.1f} MB; off by up to {largest_error(arrays):.2f} nats"
    )
