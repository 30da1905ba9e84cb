"""How a lexical map is trained."""

from dataclasses import dataclass

from gaze_reader.settings import Settings, setting

MAP_KINDS = ("growing", "thsom", "t2hsom")


@dataclass(frozen=True)
class MapSettings(Settings):
    map: str = setting(
        "growing",
        "Kind of map: one that grows to fit the lexicon, or one of the paper's two fixed ones.",
        choices=MAP_KINDS,
    )
    seed: int = setting(0, "Seed of the random numbers.", bounds=(0, 2**32))
    size: int = setting(25, "Nodes along each side of a fixed map.", bounds=(2, 60))
    epochs: int = setting(100, "Passes over the lexicon for a fixed map.", bounds=(1, 1000))
    third_rule: bool = setting(False, "Apply the third temporal rule in a t2hsom.")
