"""What a check answers."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from telltale.facts.terms import Term


class Doubt(StrEnum):
    """Why two statements that differ may both be true."""

    LOOSE = auto()
    """Little shows that they speak of one thing."""
    RIVALS = auto()
    """The text has several such things."""
    UNREAL = auto()
    """One is only supposed, denied, or said by another."""
    CHANGE = auto()
    """The narrator reports a change, or explains the difference."""


class Outcome(NamedTuple):
    agrees: bool
    figures: Mapping[str, str]
    """They fill in the rule's reason and question."""
    doubt: Doubt | None = None
    cues: Sequence[str] = ()
    """What the check saw that the scorer should weigh."""
    terms: Sequence[Term] = ()
    """The figures of its arithmetic."""
