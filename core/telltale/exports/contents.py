"""What the terminal and every export say about a report, in the same words."""

from typing import NamedTuple

from telltale.coach.difference import Difference
from telltale.report import Mark, Report
from telltale.wording import say


class Note(NamedTuple):
    """A mark, numbered, with its way out: a fix, or else its question."""

    number: int
    mark: Mark
    name: str
    fix: Difference | None

    @property
    def way_out(self) -> tuple[str, str]:
        """A label and a sentence. Both are empty if there is neither."""
        if self.fix:
            return say("export.fix"), self.fix.spoken()
        return (say("export.question"), self.mark.question) if self.mark.question else ("", "")


def notes(report: Report) -> list[Note]:
    fixes = ((mark, Difference.of(report.text, mark.fixes[0]) if mark.fixes else None) for mark in report.marks)
    return [Note(number, mark, say(f"marks.{mark.name}.name"), fix) for number, (mark, fix) in enumerate(fixes, 1)]


def priorities(report: Report, among: list[Note]) -> list[Note]:
    by_place = {(note.mark.start, note.mark.end): note for note in among}
    places = [(each.start, each.end) for each in report.summary.priorities] if report.summary else []
    return [by_place[place] for place in places if place in by_place]


def answer(report: Report) -> tuple[str, str] | None:
    """The readiness, and why. There is none for a story, or for a text that a notice says was not judged."""
    summary = report.summary
    return (say(f"readiness.{summary.readiness}"), summary.explanation) if summary and summary.readiness else None


def overview(report: Report) -> str:
    """As in "Cover letter · 212 words · 9 marks"."""
    counts = {"word": len(report.text.split()), "mark": len(report.marks)}
    kind = [say(f"kinds.{report.kind}.name")] if report.kind else []
    return " · ".join([*kind, *(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())])


def remarks(report: Report, dismissed: int = 0) -> list[str]:
    """The notices, and how many findings the writer dismissed."""
    count = say("export.dismissed_one" if dismissed == 1 else "export.dismissed_many", count=dismissed)
    return [*(notice.message for notice in report.notices), *([count] if dismissed else [])]
