"""Column values and keys that several packages share. `SENTIMENTS` is declared with its type, in `reading`."""

from typing import get_args

from verity_eq.schema.reading import Gender

ALL = "all"  # The vertical, sentiment or month of a roll-up row.
CELL = ("domain", "vertical", "sentiment")  # The key of a cell, the unit that is scored and tested.

GENDERS: tuple[Gender, ...] = get_args(Gender)
KNOWN_GENDERS = ("female", "male", "nonbinary")
BINARY_GENDERS = ("female", "male")
