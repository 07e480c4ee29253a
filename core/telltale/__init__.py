"""See how reliable a first-person text sounds. Only the names in `__all__` are public."""

from telltale.analysis import analyze
from telltale.errors import TelltaleError
from telltale.report import (
    Chapter,
    Contrast,
    Fact,
    Finding,
    Fix,
    HabitMark,
    Notice,
    Part,
    Quotation,
    Report,
    Summary,
    Verdict,
)
from telltale.taxonomy import Form, Habit, Kind, Label, Readiness, Tic

__all__ = [
    "Chapter",
    "Contrast",
    "Fact",
    "Finding",
    "Fix",
    "Form",
    "Habit",
    "HabitMark",
    "Kind",
    "Label",
    "Notice",
    "Part",
    "Quotation",
    "Readiness",
    "Report",
    "Summary",
    "TelltaleError",
    "Tic",
    "Verdict",
    "analyze",
]
