"""Opening, saving and exporting, with the questions and the spare copy that keep a text from being lost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from telltale import TelltaleError
from telltale.documents import SUFFIXES
from telltale.errors import reported
from telltale.wording import say
from telltale_app.gui.checker import Checker
from telltale_app.gui.dialogs.sheet import choose
from telltale_app.gui.editor import Editor
from telltale_app.gui.panel.welcome import Sample
from telltale_app.gui.state.drafts import DraftStore, UnsavedDraft
from telltale_app.gui.state.manuscript import ExportFormat, Manuscript, is_same_file
from telltale_app.gui.state.preferences import Decisions, PreferenceStore

_SPARE_COPY_MS = 1500
_WATCH_MS = 700


class FileCommands(QObject):
    noted = Signal(str)

    def __init__(self, window: QWidget, editor: Editor, checker: Checker, store: PreferenceStore, folder: Path) -> None:
        super().__init__(window)
        self._window, self._editor, self._checker, self._store = window, editor, checker, store
        self._drafts = DraftStore(folder)
        self._stamp: tuple[int, ...] | None = None
        self._spare = QTimer(self, singleShot=True, interval=_SPARE_COPY_MS)
        self._spare.timeout.connect(self._keep_spare_copy)
        # Qt's watcher loses a file that is replaced, as most programs save, and misses changes on a network drive.
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._follow_file)
        self._watch.start()
        editor.edited.connect(lambda: self._spare.isActive() or self._spare.start())
        checker.decided.connect(self._remember_decisions)
        editor.modificationChanged.connect(window.setWindowModified)
        self._take(Manuscript())

    def start(self, file: Path | None) -> None:
        """Bring back the text of a window that was killed, that of `file` if one is named, or else open the file."""
        orphans = self.orphans()
        wanted = [each for each, draft in orphans.items() if not file or draft.path == str(file.absolute())]
        if not (wanted and self.recover(wanted[0], orphans[wanted[0]])) and file:
            self.open(file)

    def new(self) -> None:
        if self.let_go():
            self._load(Manuscript())

    def browse(self) -> None:
        kinds = f"Documents ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self.manuscript.beside("").parent), kinds)[0]:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        if self.let_go():
            with reported(self._note):
                self._load(Manuscript.open(path.absolute()))
                self._store.note_file(path)
                self._note_with_orphans(*(notice.message for notice in self.manuscript.document.notices))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1:
            self.open(paths[0])
        else:
            self.noted.emit(say("window.one_file"))

    def open_sample(self, sample: Sample) -> None:
        if self.let_go():
            self._load(Manuscript(), sample.text)
            self._checker.decide(Decisions(sample.kind))

    def orphans(self) -> dict[Path, UnsavedDraft]:
        return self._drafts.orphans(self._note)

    def recover(self, orphan: Path, draft: UnsavedDraft) -> bool:
        if not (self.let_go() and self._drafts.adopt(orphan)):
            return False
        manuscript = Manuscript()
        with suppress(TelltaleError):  # The file has gone, and the draft is all that is left of it.
            manuscript = replace(Manuscript.open(Path(draft.path)), digest=draft.digest) if draft.path else manuscript
        self._take(manuscript)
        self._editor.load(draft.text, draft.stretches)
        self._editor.document().setModified(True)
        self._checker.decide(draft.decisions or self._checker.decisions)
        self._note_with_orphans(say("window.recovered"))
        return True

    def save(self) -> bool:
        if self.manuscript.target:
            return self._save_to(self.manuscript.target)
        return self.save_corrected_copy() if self.manuscript.document.original_docx else self.save_as()

    def save_as(self) -> bool:
        ending = ".md" if self.manuscript.name.endswith(".md") else ".txt"
        path = self._ask_path("Save as plain text", ending, "Text (*.txt *.md)")
        return path is not None and self._save_to(path)

    def save_corrected_copy(self) -> bool:
        path = self._ask_path("Save a corrected copy", " (corrected).docx", "Word document (*.docx)")
        return path is not None and self._save_to(path)

    def export(self, export: ExportFormat) -> None:
        if (shown := self._checker.shown) is None or not self._checker.is_current:
            self.noted.emit(say("window.not_ready" if shown else "window.nothing_to_export"))
        elif path := self._ask_path("Export", export.ending, export.pattern):
            with reported(self._note):
                self.manuscript.export(export, shown.view, path, whole=not shown.selection)
                self.noted.emit(say("window.exported", path=path))

    def let_go(self) -> bool:
        """Whether the text may be replaced. Asks first if it has unsaved changes."""
        if not self._is_unsaved():
            return True
        details = say("window.unsaved", name=self.manuscript.name)
        answer = choose(self._window, "Save your changes?", details, losing=["Discard"], safe="Save")
        return self.save() if answer == "Save" else answer is not None

    def close(self) -> None:
        self._spare.stop()
        self._watch.stop()
        self._drafts.discard()

    def _is_unsaved(self) -> bool:
        document = self._editor.document()
        if self.manuscript.path is None:
            return document.isModified() and not document.isEmpty()
        return document.isModified() or self.manuscript.stamp() is None

    def _note_with_orphans(self, *news: str) -> None:
        waiting = [say("window.orphans")] if self.orphans() else []
        if news or waiting:
            self.noted.emit(" ".join([*news, *waiting]))

    def _load(self, manuscript: Manuscript, sample: str = "") -> None:
        self._drafts.discard()
        self._take(manuscript)
        self._editor.load(sample or manuscript.document.text, manuscript.document.stretches)
        if manuscript.path and (decisions := self._store.decisions_on(manuscript.path)):
            self._checker.decide(decisions)

    def _remember_decisions(self) -> None:
        self._spare.start()
        if self.manuscript.path:
            self._store.remember(self.manuscript.path, self._checker.decisions)

    def _follow_file(self) -> None:
        if QApplication.activeModalWidget() or (stamp := self.manuscript.stamp()) == self._stamp:
            return
        self._stamp = stamp
        if not self.manuscript.is_outdated():
            self._keep_spare_copy()  # If the file has gone, this window has the only copy.
        elif not self._is_unsaved():
            self._reload()
        elif self.manuscript.target and self.manuscript.digest:
            self.noted.emit(say("window.changed.noticed", name=self.manuscript.name))

    def _reload(self) -> None:
        assert self.manuscript.path
        with reported(self._note):
            self._take(Manuscript.open(self.manuscript.path))
            self._editor.reload(self.manuscript.document.text, self.manuscript.document.stretches)
            self.noted.emit(say("window.changed.reloaded", name=self.manuscript.name))

    def _take(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self._window.setWindowTitle(f"{manuscript.name.replace('[*]', '[*][*]')}[*] – Telltale")

    def _ask_path(self, title: str, ending: str, pattern: str) -> Path | None:
        dialog = QFileDialog(self._window, title, str(self.manuscript.beside(ending)), pattern)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(ending.rpartition(".")[2])
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return chosen

    def _save_to(self, path: Path) -> bool:
        before, news = self.manuscript.document.encoding, ""
        if is_same_file(self.manuscript.target, path) and self.manuscript.is_outdated():
            other = self.manuscript.unused_name()
            details = say("window.changed.question", name=path.name, other=other.name)
            heading = say("window.changed.surely" if self.manuscript.digest else "window.changed.perhaps")
            answer = choose(self._window, heading, details, losing=["Reload", "Overwrite"], safe="Keep both")
            if answer == "Reload":
                self._reload()
            if answer in ("Reload", None):
                return False
            if answer == "Keep both":
                path, news = other, say("window.changed.kept", name=path.name, other=other.name)
        with reported(self._note):
            self._take(self.manuscript.saved(self._editor.text(), path))
            self._editor.document().setModified(False)
            self._drafts.discard()
            self._store.note_file(path)
            self._remember_decisions()
            recoded = "" if self.manuscript.document.encoding == before else say("window.recoded", old=before)
            self.noted.emit(f"{news} {recoded}".strip())
            return True
        return False

    def _keep_spare_copy(self) -> None:
        if not self._is_unsaved():
            self._drafts.discard()
            return
        path, text = self.manuscript.path, self._editor.text()
        stretches, decisions = self._editor.stretches.of(text), self._checker.decisions
        draft = UnsavedDraft(text, str(path) if path else None, self.manuscript.digest, stretches, decisions)
        with reported(self._note):
            self._drafts.keep(draft)

    def _note(self, error: TelltaleError) -> None:
        self.noted.emit(str(error))
