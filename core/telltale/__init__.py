"""See how reliable a first-person text sounds. Only the names in `__all__` are public."""

from telltale.analysis import analyze
from telltale.errors import TelltaleError
from telltale.report import Finding, Fix, Notice, Part, Quotation, Report, Verdict
from telltale.taxonomy import Form, Kind, Label, Tic

__all__ = [
    "Finding",
    "Fix",
    "Form",
    "Kind",
    "Label",
    "Notice",
    "Part",
    "Quotation",
    "Report",
    "TelltaleError",
    "Tic",
    "Verdict",
    "analyze",
]
