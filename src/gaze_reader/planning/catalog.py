"""The planners that take exact letters, by name. Each is imported only when it is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gaze_reader.errors import GazeReaderError

if TYPE_CHECKING:
    from gaze_reader.language.lexicon import Lexicon
    from gaze_reader.planning.letters import LetterPlanner

LETTER_PLANNERS = ("map", "prefix", "entropy", "optimal", "bayes")


def letter_planner(
    name: str,
    lexicon: Lexicon,
    model_path: str = "",
    *,
    wary: bool = True,
    saccade_cost: float = 0.0,
) -> LetterPlanner:
    """A planner at a threshold that misreads none of the words it knows."""
    if name not in LETTER_PLANNERS:
        raise GazeReaderError(
            f"the planner is {name!r}; it must be one of {', '.join(LETTER_PLANNERS)}"
        )
    if name in ("entropy", "optimal", "bayes"):
        from gaze_reader.planning.entropy import EntropyPlanner
        from gaze_reader.planning.optimal import OptimalPlanner
        from gaze_reader.planning.symbolic_bayes import SymbolicBayesPlanner

        kinds = {
            "entropy": EntropyPlanner,
            "optimal": OptimalPlanner,
            "bayes": SymbolicBayesPlanner,
        }
        return kinds[name](lexicon, wary=wary, saccade_cost=saccade_cost)
    if saccade_cost:
        raise GazeReaderError(f"the {name} planner goes left to right, so it has no saccade cost")

    from gaze_reader.language.map_file import load_map
    from gaze_reader.planning.rivals import Rivals
    from gaze_reader.planning.skipping import MapPlanner, PrefixPlanner

    if name == "prefix":
        return PrefixPlanner(lexicon, wary=wary)
    if not model_path:
        raise GazeReaderError(
            "the map planner needs a model: make one with `gaze-reader train`, "
            "or name the shipped one, italian_verbs"
        )
    return MapPlanner(load_map(model_path), wary=wary, rivals=Rivals(lexicon) if wary else None)
