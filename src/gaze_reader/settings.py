"""Settings declared once: checks, ROS parameters and the manual all come from these fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TypeVar

from gaze_reader.errors import GazeReaderError

T = TypeVar("T")


def setting(
    default: T,
    description: str,
    *,
    bounds: tuple[float, float] | None = None,
    choices: Sequence[str] | None = None,
) -> T:
    """A field of a `Settings` class. Bounds are inclusive."""
    metadata = {"description": description, "bounds": bounds, "choices": choices}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """Base of frozen groups of settings; refuses values outside a field's bounds or choices."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            bounds, choices = declared.metadata.get("bounds"), declared.metadata.get("choices")
            if bounds and not bounds[0] <= value <= bounds[1]:
                raise GazeReaderError(
                    f"{declared.name} is {value}; it must be from {bounds[0]} to {bounds[1]}"
                )
            if choices and value not in choices:
                raise GazeReaderError(
                    f"{declared.name} is {value!r}; it must be one of {', '.join(choices)}"
                )
