"""What the planner chooses between."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, eq=False)
class Look:
    """Something that the reader could do, the doubt that it should remove, and what it takes."""

    bits: float
    seconds: float
    leaves_the_view: ClassVar[bool] = False

    @property
    def rate(self) -> float:
        return self.bits / self.seconds
