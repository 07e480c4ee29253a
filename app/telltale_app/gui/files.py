"""Opening, saving and exporting, with the questions and the spare copy that keep a text from being lost."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from telltale import TelltaleError
from telltale.documents import SUFFIXES
from telltale.wording import say
from telltale_app.gui.checker import Checker
from telltale_app.gui.dialogs.sheet import choose
from telltale_app.gui.editor import Editor
from telltale_app.gui.export_formats import ExportFormat
from telltale_app.gui.panel.welcome import Sample
from telltale_app.gui.state.manuscript import Manuscript, as_edited
from telltale_app.gui.state.preferences import PreferenceStore
from telltale_app.gui.state.recovery import DraftStore, UnsavedDraft

_SPARE_COPY_MS = 1500


class FileCommands(QObject):
    noted = Signal(str)

    def __init__(self, window: QWidget, editor: Editor, checker: Checker, store: PreferenceStore, folder: Path) -> None:
        super().__init__(window)
        self._window, self._editor, self._checker, self._store = window, editor, checker, store
        self._recovery = DraftStore(folder)
        self._spare = QTimer(self, singleShot=True, interval=_SPARE_COPY_MS)
        self._spare.timeout.connect(self._keep_spare_copy)
        editor.edited.connect(lambda: self._spare.isActive() or self._spare.start())
        editor.modificationChanged.connect(window.setWindowModified)
        self._take(Manuscript())

    def new(self) -> None:
        if self.let_go():
            self._load(Manuscript(), "")

    def browse(self) -> None:
        kinds = f"Documents ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self.manuscript.beside("").parent), kinds)[0]:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        if not self.let_go(keep_spare=True):
            return
        try:
            manuscript = Manuscript.open(path.absolute())
        except TelltaleError as error:
            self.noted.emit(str(error))
            return
        self._recovery.discard()
        self._load(manuscript, as_edited(manuscript.document.text))
        self._store.note_file(path)
        self.noted.emit(" ".join(notice.message for notice in manuscript.document.notices))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1:
            self.open(paths[0])
        else:
            self.noted.emit(say("window.one_file"))

    def open_sample(self, sample: Sample) -> None:
        if self.let_go():
            self._store.change(kind=sample.kind)
            self._load(Manuscript(), sample.text)

    def recover(self, wanted: Path | None) -> bool:
        """Bring back the text of a window that was killed: that of the wanted file, or else any."""
        try:
            draft = self._recovery.recover(str(wanted.absolute()) if wanted else None)
        except TelltaleError as error:
            self.noted.emit(str(error))
            return False
        if draft is None:
            return False
        try:
            manuscript = Manuscript.open(Path(draft.path)) if draft.path else Manuscript()
        except TelltaleError:  # The file has gone, and the draft is all that is left of it.
            manuscript = Manuscript()
        self._load(manuscript, draft.text)
        self._editor.document().setModified(True)
        self.noted.emit(say("window.recovered"))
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
            try:
                self.manuscript.export(export.make(shown, self.manuscript), path)
            except TelltaleError as error:
                self.noted.emit(str(error))
            else:
                self.noted.emit(say("window.exported", path=path))

    def let_go(self, *, keep_spare: bool = False) -> bool:
        """Whether the text may be replaced. Asks first if it has unsaved changes."""
        if self._is_unsaved():
            details = say("window.unsaved", name=self.manuscript.name)
            answer = choose(self._window, "Save your changes?", details, losing=["Discard"], safe="Save")
            if answer is None or (answer == "Save" and not self.save()):
                return False
        if not keep_spare:
            self._spare.stop()
            self._recovery.discard()
        return True

    def _is_unsaved(self) -> bool:
        document = self._editor.document()
        return document.isModified() and not (document.isEmpty() and self.manuscript.path is None)

    def _load(self, manuscript: Manuscript, text: str) -> None:
        self._take(manuscript)
        self._editor.load(text)
        self._editor.setFocus()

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
        before = self.manuscript.document.encoding
        try:
            self._take(self.manuscript.saved(self._editor.text(), path))
        except TelltaleError as error:
            self.noted.emit(str(error))
            return False
        self._editor.document().setModified(False)
        self._recovery.discard()
        self._store.note_file(path)
        self.noted.emit("" if self.manuscript.document.encoding == before else say("window.recoded", old=before))
        return True

    def _keep_spare_copy(self) -> None:
        path = self.manuscript.path
        try:
            if self._is_unsaved():
                self._recovery.keep(UnsavedDraft(self._editor.text(), str(path) if path else None))
            else:
                self._recovery.discard()
        except TelltaleError as error:
            self.noted.emit(str(error))
