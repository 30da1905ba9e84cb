"""Names for the arrays that cross module boundaries."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""8-bit pixels: (height, width) grey or (height, width, 3) BGR."""

Points: TypeAlias = NDArray[Any]
"""Floats of shape (..., 2): x to the right, y down."""

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
