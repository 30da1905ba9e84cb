"""A robot head that reads, looking only where its knowledge of the language leaves doubt.

The names below need no ROS. Each is imported on first use, so importing the package is quick.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gaze_reader.errors import GazeReaderError as GazeReaderError
    from gaze_reader.geometry.camera import Camera as Camera
    from gaze_reader.geometry.frames import Frame as Frame
    from gaze_reader.geometry.kinematics import Mount as Mount
    from gaze_reader.geometry.kinematics import Pose as Pose
    from gaze_reader.head.limits import HeadSettings as HeadSettings
    from gaze_reader.human.eye import Eye as Eye
    from gaze_reader.human.readers import HumanReaders as HumanReaders
    from gaze_reader.language.confusion import LetterConfusion as LetterConfusion
    from gaze_reader.language.confusion_file import load_confusion as load_confusion
    from gaze_reader.language.confusion_rendered import rendered_confusion as rendered_confusion
    from gaze_reader.language.lexical_map import LexicalMap as LexicalMap
    from gaze_reader.language.lexicon import Lexicon as Lexicon
    from gaze_reader.language.lexicon import language_lexicon as language_lexicon
    from gaze_reader.language.lexicon import load_lexicon as load_lexicon
    from gaze_reader.language.lexicon_prefixes import ceiling as ceiling
    from gaze_reader.language.map_file import load_map as load_map
    from gaze_reader.language.map_file import save_map as save_map
    from gaze_reader.language.map_growing import GrowingMap as GrowingMap
    from gaze_reader.language.map_settings import MapSettings as MapSettings
    from gaze_reader.language.map_training import train_map as train_map
    from gaze_reader.language.surprisal import NeighborhoodModel as NeighborhoodModel
    from gaze_reader.language.surprisal_options import SurprisalOptions as SurprisalOptions
    from gaze_reader.planning.entropy import EntropyPlanner as EntropyPlanner
    from gaze_reader.planning.evaluation import Evaluation as Evaluation
    from gaze_reader.planning.evaluation import evaluate as evaluate
    from gaze_reader.planning.evaluation import novelty_auc as novelty_auc
    from gaze_reader.planning.evaluation import read_symbols as read_symbols
    from gaze_reader.planning.optimal import OptimalPlanner as OptimalPlanner
    from gaze_reader.planning.planner import Guess as Guess
    from gaze_reader.planning.rivals import Rivals as Rivals
    from gaze_reader.planning.skipping import MapPlanner as MapPlanner
    from gaze_reader.planning.skipping import PrefixPlanner as PrefixPlanner
    from gaze_reader.reading.events import Fixation as Fixation
    from gaze_reader.reading.events import Line as Line
    from gaze_reader.reading.events import SceneRead as SceneRead
    from gaze_reader.reading.events import TextBlock as TextBlock
    from gaze_reader.reading.events import Word as Word
    from gaze_reader.reading.loop_settings import LoopSettings as LoopSettings
    from gaze_reader.reading.options import ReadingOptions as ReadingOptions
    from gaze_reader.reading.reader import Reader as Reader
    from gaze_reader.sim.head import open_head as open_head
    from gaze_reader.sim.settings import SimSettings as SimSettings
    from gaze_reader.sim.simulate import simulate as simulate

# onnxruntime reads this as it loads, and would otherwise store a device id and report to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_MODULES = {
    "Camera": "geometry.camera",
    "EntropyPlanner": "planning.entropy",
    "Evaluation": "planning.evaluation",
    "Eye": "human.eye",
    "Fixation": "reading.events",
    "Frame": "geometry.frames",
    "GazeReaderError": "errors",
    "GrowingMap": "language.map_growing",
    "Guess": "planning.planner",
    "HumanReaders": "human.readers",
    "LetterConfusion": "language.confusion",
    "LexicalMap": "language.lexical_map",
    "Lexicon": "language.lexicon",
    "Line": "reading.events",
    "LoopSettings": "reading.loop_settings",
    "MapPlanner": "planning.skipping",
    "MapSettings": "language.map_settings",
    "Mount": "geometry.kinematics",
    "NeighborhoodModel": "language.surprisal",
    "OptimalPlanner": "planning.optimal",
    "Pose": "geometry.kinematics",
    "PrefixPlanner": "planning.skipping",
    "Reader": "reading.reader",
    "ReadingOptions": "reading.options",
    "Rivals": "planning.rivals",
    "SceneRead": "reading.events",
    "HeadSettings": "head.limits",
    "SimSettings": "sim.settings",
    "SurprisalOptions": "language.surprisal_options",
    "TextBlock": "reading.events",
    "Word": "reading.events",
    "ceiling": "language.lexicon_prefixes",
    "evaluate": "planning.evaluation",
    "language_lexicon": "language.lexicon",
    "load_confusion": "language.confusion_file",
    "load_lexicon": "language.lexicon",
    "load_map": "language.map_file",
    "novelty_auc": "planning.evaluation",
    "open_head": "sim.head",
    "read_symbols": "planning.evaluation",
    "rendered_confusion": "language.confusion_rendered",
    "save_map": "language.map_file",
    "simulate": "sim.simulate",
    "train_map": "language.map_training",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
