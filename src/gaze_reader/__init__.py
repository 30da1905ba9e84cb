"""A robot head that reads, looking only where its knowledge of the language leaves doubt.

The names below need no ROS. Each is imported on first use, so importing the package is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gaze_reader.errors import GazeReaderError as GazeReaderError
    from gaze_reader.language.lexical_map import LexicalMap as LexicalMap
    from gaze_reader.language.lexicon import Lexicon as Lexicon
    from gaze_reader.language.lexicon import language_lexicon as language_lexicon
    from gaze_reader.language.lexicon import load_lexicon as load_lexicon
    from gaze_reader.language.lexicon_prefixes import ceiling as ceiling
    from gaze_reader.language.map_file import load_map as load_map
    from gaze_reader.language.map_file import save_map as save_map
    from gaze_reader.language.map_settings import MapSettings as MapSettings
    from gaze_reader.language.map_training import train_map as train_map
    from gaze_reader.planning.entropy import EntropyPlanner as EntropyPlanner
    from gaze_reader.planning.evaluation import evaluate as evaluate
    from gaze_reader.planning.evaluation import novelty_auc as novelty_auc
    from gaze_reader.planning.evaluation import read_symbols as read_symbols
    from gaze_reader.planning.optimal import OptimalPlanner as OptimalPlanner
    from gaze_reader.planning.skipping import MapPlanner as MapPlanner
    from gaze_reader.planning.skipping import PrefixPlanner as PrefixPlanner

_MODULES = {
    "EntropyPlanner": "planning.entropy",
    "GazeReaderError": "errors",
    "LexicalMap": "language.lexical_map",
    "Lexicon": "language.lexicon",
    "MapPlanner": "planning.skipping",
    "MapSettings": "language.map_settings",
    "OptimalPlanner": "planning.optimal",
    "PrefixPlanner": "planning.skipping",
    "ceiling": "language.lexicon_prefixes",
    "evaluate": "planning.evaluation",
    "language_lexicon": "language.lexicon",
    "load_lexicon": "language.lexicon",
    "load_map": "language.map_file",
    "novelty_auc": "planning.evaluation",
    "read_symbols": "planning.evaluation",
    "save_map": "language.map_file",
    "train_map": "language.map_training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
