"""Decides which report the window shows: on which words, from which engine, and less which dismissals."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextCursor

from telltale import Kind, Report, TelltaleError, Tic
from telltale.dismissals import View, view
from telltale.text.prose import Stretch
from telltale.text.ranges import Excerpt, Range
from telltale.wording import say
from telltale_app.gui.editor import Editor, selected_text
from telltale_app.gui.marks import Offsets
from telltale_app.gui.state.live_check import Interim, LiveCheck, Subject
from telltale_app.gui.state.preferences import Preferences, PreferenceStore
from telltale_app.gui.task import Task

_TYPING_PAUSE_MS = 200


@dataclass(frozen=True)
class ShownReport:
    view: View
    offsets: Offsets
    opened: Report | None
    """The report on the draft as it was opened, where the two can be compared."""
    kind: Kind | None
    paper_names: bool
    filtered: frozenset[Tic]
    """The kinds of tic that are counted, but not highlighted or listed."""
    share: float
    """How much of the text has been read."""
    selection: bool
    outdated_deep_read: bool


class Checker(QObject):
    changed = Signal(object)
    """A ShownReport, or None if there is nothing to show."""
    progressed = Signal(float)
    """The share done of a long analysis. It is 1 when none is under way."""
    noted = Signal(str)

    def __init__(self, editor: Editor, store: PreferenceStore) -> None:
        super().__init__(editor)
        self._editor, self._store = editor, store
        self.live = LiveCheck()
        self._task = Task(self, awaited=True)  # The model's runtime crashes if Python ends under it.
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._selection: QTextCursor | None = None  # Qt moves a cursor along with edits.
        self._filtered: frozenset[Tic] = frozenset()
        self._text: str | None = None  # What was last checked, until it is edited.
        self._builtin: Report | None = None
        self._share = 0.0
        self._opened: Report | None = None
        self._comparing = False
        self._deep: Report | None = None
        self._deep_is_final = False
        self.shown: ShownReport | None = None

        self._pause.timeout.connect(self.check)
        editor.edited.connect(self._follow_edit)
        editor.loaded.connect(self._start_afresh)
        store.changed.connect(self._follow_preferences)
        self._task.progressed.connect(self._take_builtin)
        self._task.failed.connect(self._fail)

    @property
    def is_current(self) -> bool:
        """Whether what is shown covers all of the text as it now stands."""
        return self.shown is not None and self.shown.share == 1 and self.shown.view.report.text == self._text

    def subject(self) -> Subject:
        text, kind = self._editor.text(), self._store.now.kind
        stretches = self._editor.stretches.of(text)
        if self._selection is None:
            return Subject(text, kind, stretches)
        chosen = Range(*map(Offsets(text).from_qt, (self._selection.selectionStart(), self._selection.selectionEnd())))
        inside = [Stretch(role, Excerpt([chosen]).inside(*span)) for role, span in stretches if span.overlaps(chosen)]
        return Subject(chosen.of(text), kind, inside)

    def warm_up(self) -> None:
        self._task.start(lambda _: self.live.engine())

    def check(self) -> None:
        self._pause.stop()
        if self._selection and not selected_text(self._selection).strip():
            self._selection = None
        subject = self.subject()
        self._text = subject.text
        if self._text.strip():
            work = partial(self.live.run, subject, self._store.now.own_phrases)
            self._task.start(work, lambda report: self._take_builtin(Interim(1, report)))
        else:
            self._clear()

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
        self.progressed.emit(1.0)

    def filter(self, tics: frozenset[Tic]) -> None:
        self._filtered = tics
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
        self._text = None
        self._task.cancel()
        self._pause.start()

    def _start_afresh(self) -> None:
        self._selection, self._filtered = None, frozenset()
        self._clear()
        self._comparing = True
        self.check()

    def _clear(self) -> None:
        self.stop()
        self._builtin = self._opened = self._deep = self.shown = None
        self._share, self._comparing = 0.0, False
        self.changed.emit(None)

    def _follow_preferences(self, before: Preferences) -> None:
        now = self._store.now
        if now.kind != before.kind:
            self._deep = None
        if (now.kind, now.own_phrases) != (before.kind, before.own_phrases):
            self.check()
        elif (now.dismissals, now.paper_names) != (before.dismissals, before.paper_names):
            self.refresh()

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
        deep = self._deep is not None and self._deep.text == self._text
        report, now = self._deep if deep else self._builtin, self._store.now
        if report is None or report.text != self._text:
            return False
        opened = None if deep or self._selection or report is self._opened else self._opened
        self.shown = ShownReport(
            view=view(report, now.dismissals, now.kind),
            offsets=Offsets(report.text, origin=self._selection.selectionStart() if self._selection else 0),
            opened=view(opened, now.dismissals, now.kind).report if opened and self._share == 1 else None,
            kind=now.kind,
            paper_names=now.paper_names,
            filtered=self._filtered,
            share=1.0 if deep else self._share,
            selection=self._selection is not None,
            outdated_deep_read=self._deep is not None and not deep,
        )
        self.changed.emit(self.shown)
        return True
