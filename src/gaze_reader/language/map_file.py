"""Model files: NumPy archives of plain arrays, with a format name and a version."""

import io
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from gaze_reader.cache import cached_file
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.letter_code import END, START
from gaze_reader.language.lexical_map import LexicalMap
from gaze_reader.language.lexicon import ITALIAN_VERBS, load_lexicon
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.language.map_growing import GrowingMap
from gaze_reader.language.map_network import Network
from gaze_reader.language.map_sheet import Sheet
from gaze_reader.storage import atomic_write

FIXED, GROWING = "fixed-lexical-map", "growing-lexical-map"
VERSION = 1
MAX_BYTES = 512 * 2**20

_FIXED_ARRAYS = ("codes", "spatial", "temporal", "live")
_DAMAGE = (AttributeError, BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error)


def save_map(lexical_map: LexicalMap, path: str | Path) -> None:
    with atomic_write(Path(path).expanduser()) as file:
        file.write(_archive(lexical_map))


def _archive(lexical_map: LexicalMap) -> bytes:
    arrays: dict[str, Any]
    if isinstance(lexical_map, GrowingMap):
        arrays = {"format": GROWING, **network_arrays(lexical_map.network)}
    else:
        arrays = {name: getattr(lexical_map, name) for name in (*_FIXED_ARRAYS, "symbols")}
        arrays["format"] = FIXED
    arrays.update(threshold=lexical_map.threshold, vocabulary=lexical_map.vocabulary)
    file = io.BytesIO()
    np.savez_compressed(file, version=VERSION, **arrays)
    return file.getvalue()


def load_map(path: str | Path) -> LexicalMap:
    """Open a model file. The name `italian_verbs` gives the paper's map on the shipped verbs."""
    if str(path) == ITALIAN_VERBS:
        path = cached_file(f"{ITALIAN_VERBS}-thsom-v{VERSION}.npz", _verb_map)
    try:
        with np.load(Path(path).expanduser()) as stored:
            if sum(member.file_size for member in stored.zip.infolist()) > MAX_BYTES:
                raise GazeReaderError(f"{path} unpacks to over the limit of {MAX_BYTES >> 20} MB")
            kind = (str(stored["format"]), int(stored["version"]))
            if kind in ((FIXED, VERSION), (GROWING, VERSION)):
                return _map_from(stored)
    except OSError as error:
        raise GazeReaderError(f"cannot open the model {path}: {error.strerror}") from error
    except _DAMAGE as error:
        raise GazeReaderError(
            f"{path} is damaged or is not a lexical map; `gaze-reader train` makes one"
        ) from error
    raise GazeReaderError(
        f"{path} holds {kind[0]!r} in version {kind[1]}, "
        "which this release cannot use as a lexical map"
    )


def network_arrays(network: Network) -> dict[str, Any]:
    symbols, labels = np.unique(network.labels, return_inverse=True)
    links = [(node, to) for node, known in enumerate(network.targets) for to in known.values()]
    return {
        "weights": network.sheet.weights.astype(np.float16),
        "owners": network.sheet.owners,
        "symbols": symbols,
        "labels": labels.astype(np.int32),
        "connections": np.array(links, np.int32).reshape(-1, 2),
        "strengths": np.array([network.strengths[node][network.labels[to]] for node, to in links]),
    }


def network_from(stored: Mapping[str, Any]) -> Network:
    sheet = Sheet(stored["weights"].astype(np.float32), stored["owners"])
    network = Network(sheet, stored["symbols"][stored["labels"]].tolist())
    if len(sheet.cells) != len(network.labels) or not {START, END} <= network.oldest.keys():
        raise ValueError("the nodes and their labels do not agree")
    links = zip(stored["connections"].tolist(), stored["strengths"].tolist(), strict=True)
    for (source, target), strength in links:
        network.connect(source, target, strength)
    return network


def _map_from(stored: Mapping[str, Any]) -> LexicalMap:
    lexical_map = (
        GrowingMap(network_from(stored))
        if str(stored["format"]) == GROWING
        else FixedMap(stored["symbols"].tolist(), *(stored[name] for name in _FIXED_ARRAYS))
    )
    lexical_map.threshold = float(stored["threshold"])
    lexical_map.vocabulary = int(stored["vocabulary"])
    return lexical_map


def _verb_map() -> bytes:
    from gaze_reader.language.map_training import MapSettings, train_map

    return _archive(train_map(load_lexicon(ITALIAN_VERBS), MapSettings(map="thsom")))
