"""Decides which report the window shows: on which words, from which engine, and less which dismissals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextCursor

from telltale import Kind, Report, TelltaleError
from telltale.dismissals import View, view
from telltale.report import Mark
from telltale.taxonomy import MarkName
from telltale.text.prose import Stretch
from telltale.text.ranges import Excerpt, Range, first_overlap, merged
from telltale.wording import say
from telltale_app.gui.editor import Editor, selected_text
from telltale_app.gui.highlights import QtOffsets
from telltale_app.gui.state.live_check import Interim, LiveCheck, Subject
from telltale_app.gui.state.preferences import Decisions, Preferences, PreferenceStore
from telltale_app.gui.task import Task

_TYPING_PAUSE_MS = 200


@dataclass(frozen=True)
class ShownReport:
    view: View
    offsets: QtOffsets
    marks: Sequence[Mark]
    opened: Report | None
    """The report on the draft as it was opened, where the two can be compared."""
    paper_names: bool
    filtered: frozenset[MarkName]
    """The kinds of mark that are counted, but not highlighted or listed."""
    share: float
    """How much of the text the model has read. In the rest, only the rules have marked."""
    selection: bool
    outdated_deep_read: bool

    @property
    def is_graded(self) -> bool:
        return self.view.report.kind not in (Kind.FICTION, Kind.TRANSCRIPT)

    @property
    def persona_naming(self) -> Kind | None:
        """The kind whose words name the personas. Those of fiction are the paper's."""
        return Kind.FICTION if self.paper_names else self.view.report.kind


class Checker(QObject):
    changed = Signal(object)
    """A ShownReport, or None if there is nothing to show."""
    progressed = Signal(float)
    """The share done of a long analysis. It is 1 when none is under way."""
    decided = Signal()
    """The writer chose a kind for this text, or kept a mark."""
    kind_changed = Signal()
    noted = Signal(str)

    def __init__(self, editor: Editor, store: PreferenceStore) -> None:
        super().__init__(editor)
        self._editor, self._store = editor, store
        self.live = LiveCheck()
        # Awaited, since the model's runtime crashes if Python ends under it.
        self._task, self._rules_task = Task(self, awaited=True), Task(self, awaited=True)
        self.decisions = Decisions()
        self._has_text = False  # A kind chosen on an empty page is meant for the text to come.
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._selection: QTextCursor | None = None  # Qt moves a cursor along with edits.
        self._filtered: frozenset[MarkName] = frozenset()
        self._text: str | None = None  # What was last checked, until it is edited.
        self._builtin: Report | None = None
        self._by_rules: Report | None = None
        self._share = 0.0
        self._opened: Report | None = None
        self._comparing = False
        self._deep: Report | None = None
        self._deep_is_final = False
        self.shown: ShownReport | None = None
        self.is_current = False
        """Whether what is shown covers all of the text as it now stands, as the kind that it now is."""

        self._pause.timeout.connect(self.check)
        editor.edited.connect(self._follow_edit)
        editor.loaded.connect(self._start_afresh)
        store.changed.connect(self._follow_preferences)
        self._task.progressed.connect(self._take_builtin)
        self._task.failed.connect(self._fail)

    def subject(self) -> Subject:
        text, kind = self._editor.text(), self.decisions.kind
        stretches = self._editor.stretches.of(text)
        if self._selection is None:
            return Subject(text, kind, stretches, self._store.now.own_phrases)
        chosen = Range(
            *map(QtOffsets(text).from_qt, (self._selection.selectionStart(), self._selection.selectionEnd()))
        )
        inside = [Stretch(role, Excerpt([chosen]).inside(*span)) for role, span in stretches if span.overlaps(chosen)]
        return Subject(chosen.of(text), kind, inside, self._store.now.own_phrases)

    def warm_up(self) -> None:
        self._task.start(lambda _: self.live.engine())

    def check(self) -> None:
        self._pause.stop()
        if self._selection and not selected_text(self._selection).strip():
            self._selection = None
        subject = self.subject()
        self._text, self.is_current = subject.text, False
        if self._text.strip():
            self._has_text = True
            if self._share < 1:
                self._rules_task.start(partial(self.live.by_rules, subject), self._take_rules)
            work = partial(self.live.run, subject)
            self._task.start(work, lambda report: self._take_builtin(Interim(1, report)))
        else:
            self._forget_text()

    def decide(self, decisions: Decisions) -> None:
        before, self.decisions = self.decisions, decisions
        if decisions.kind != before.kind:
            self._deep = self._builtin = self._by_rules = self._text = None
            if self._opened and self._opened.text == self._editor.text():
                self._opened = None
            self.kind_changed.emit()
        self.refresh()
        self.decided.emit()

    def check_selection(self) -> None:
        cursor = self._editor.textCursor()
        if selected_text(cursor).strip():
            self._selection, self._share = cursor, 0.0
            self.check()
        else:
            self.noted.emit(say("window.nothing_selected"))

    def check_whole(self) -> None:
        if self._selection:
            self._selection, self._share = None, 0.0
        self.check()

    def stop(self) -> None:
        self._pause.stop()
        self._task.cancel()
        self._rules_task.cancel()
        self.progressed.emit(1.0)

    def filter(self, names: frozenset[MarkName]) -> None:
        self._filtered = names
        self.refresh()

    def refresh(self) -> None:
        """Show the last report again. Its offsets are no good after an edit, so then the text is checked anew."""
        if not self._publish():
            self.check()

    def take_deep_read(self, report: Report, final: bool) -> None:
        self._deep, self._deep_is_final = report, final
        self._publish()

    def fail_deep_read(self, message: str) -> None:
        if not self._deep_is_final:
            self.drop_deep_read()
        deep = self.shown is not None and self.shown.view.report.backend.name != "builtin"
        self.noted.emit(message if deep else say("window.deep_read_failed", message=message))

    def drop_deep_read(self) -> None:
        self._deep = None
        self.refresh()

    def _follow_edit(self) -> None:
        self._text, self.is_current = None, False
        self._task.cancel()
        self._rules_task.cancel()
        self._pause.start()

    def _start_afresh(self) -> None:
        self._forget_text()
        self._comparing = True
        self.check()

    def _forget_text(self) -> None:
        if self._has_text:
            self.decisions, self._has_text = Decisions(self._store.now.kind), False
        self._selection, self._filtered = None, frozenset()
        self._clear()

    def _clear(self) -> None:
        self.stop()
        self._builtin = self._by_rules = self._opened = self._deep = self.shown = None
        self._share, self._comparing, self.is_current = 0.0, False, False
        self.changed.emit(None)

    def _follow_preferences(self, before: Preferences) -> None:
        now = self._store.now
        if now.kind != before.kind and not self._has_text:
            self.decide(Decisions(now.kind))
        if now.own_phrases != before.own_phrases:
            self.check()
        elif (now.dismissals, now.paper_names) != (before.dismissals, before.paper_names):
            self.refresh()

    def _take_rules(self, report: Report) -> None:
        if self._share < 1:
            self._by_rules = report
            self._publish()

    def _take_builtin(self, interim: Interim) -> None:
        report, share = interim.report, interim.share
        self.progressed.emit(share)
        if share < self._share:  # The last report covers more, and its highlights have followed the edits.
            return
        self._builtin, self._share = report, share
        if share == 1 and self._comparing and not self._selection:
            self._opened = self._opened or report
        self._publish()

    def _fail(self, error: TelltaleError) -> None:
        self._clear()
        self.noted.emit(str(error))

    def _publish(self) -> bool:
        deep, model, rules = (
            r if r and r.text == self._text else None for r in (self._deep, self._builtin, self._by_rules)
        )
        if (report := deep or model or rules) is None:
            return False
        share = 1.0 if deep else self._share if model else 0.0
        if model and rules and share < 1:
            report = _topped_up(model, rules)
        opened = None if deep or self._selection or share < 1 or report is self._opened else self._opened
        now = self._store.now
        seen = view(report, now.dismissals, report.kind, self.decisions.kept)
        self.shown = ShownReport(
            view=seen,
            offsets=QtOffsets(report.text, origin=self._selection.selectionStart() if self._selection else 0),
            marks=seen.report.marks,
            opened=opened and view(opened, now.dismissals, opened.kind).report,
            paper_names=now.paper_names,
            filtered=self._filtered,
            share=share,
            selection=self._selection is not None,
            outdated_deep_read=self._deep is not None and not deep,
        )
        self.is_current = share == 1
        self.changed.emit(self.shown)
        return True


def _topped_up(so_far: Report, by_rules: Report) -> Report:
    """A report on a part of the text, with the rules' marks on the rest, so that none goes away and comes back."""
    marked = merged(Range(mark.start, mark.end) for mark in so_far.marks)
    findings = [each for each in by_rules.findings if not first_overlap(marked, Range(each.start, each.end))]
    habits = [each for each in by_rules.habits if not first_overlap(marked, Range(each.start, each.end))]
    start = attrgetter("start")
    findings, habits = sorted([*so_far.findings, *findings], key=start), sorted([*so_far.habits, *habits], key=start)
    return replace(so_far, findings=tuple(findings), habits=tuple(habits))
