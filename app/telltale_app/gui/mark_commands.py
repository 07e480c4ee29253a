"""What the writer can do about a mark: fix it, reword it, keep it or ignore it, and undo any of these."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from telltale import Fix, Label
from telltale.coach.difference import Difference
from telltale.coach.fixes import safe_fixes
from telltale.dismissals import Dismissal, Scope
from telltale.report import Mark
from telltale.wording import quoted, say
from telltale_app.gui.checker import Checker
from telltale_app.gui.deep_read.bar import DeepReadBar
from telltale_app.gui.dialogs.lists import DismissalsDialog
from telltale_app.gui.dialogs.review_all import Proposal, ReviewAllDialog
from telltale_app.gui.highlights import Highlight, QtOffsets
from telltale_app.gui.page.page import EditorPage
from telltale_app.gui.state.preferences import PreferenceStore
from telltale_app.gui.widgets import copy_text


class MarkCommands(QObject):
    noted = Signal(str)
    done = Signal(str, bool)
    """What was just done, and whether Undo takes it back."""

    def __init__(self, page: EditorPage, checker: Checker, store: PreferenceStore, deep_read: DeepReadBar) -> None:
        super().__init__(page)
        self._page, self._editor, self._checker, self._store = page, page.editor, checker, store
        self._deep_read = deep_read
        self._dismissed: list[tuple[int, Dismissal]] = []  # Each with the hash of the text at that moment.
        self._rewriting: Highlight[Mark] | None = None

        page.card.can_rewrite = deep_read.can_rewrite
        page.card.edit_wanted.connect(self._edit)
        page.card.dismissed.connect(self.dismiss)
        page.card.rewrite_wanted.connect(self._request_rewrite)
        deep_read.rewritten.connect(self._offer_rewrite)
        page.editor.undo_wanted.connect(self.undo)
        page.editor.loaded.connect(self._dismissed.clear)

    def show(self, mark: Mark, focus: bool) -> None:
        self._page.go_to(self._highlight_of(mark), focus=focus)

    def fix(self, mark: Mark) -> None:
        highlight = self._highlight_of(mark)
        if highlight and (fix := self._editor.moved_fix(mark.fixes[0], highlight)):
            self._edit([fix])
        else:
            self.done.emit(say("window.fix_outdated"), False)

    def review_all(self) -> None:
        shown = self._checker.shown
        if shown is None or not self._checker.is_current:
            self.noted.emit(say("window.not_ready" if shown else "window.no_fixes"))
            return
        text = self._editor.text()
        origin = QtOffsets(text).from_qt(shown.offsets.to_qt(0))
        reasons = {mark.fixes[0]: mark for mark in reversed(shown.marks) if mark.fixes}
        proposals = [
            Proposal(Fix(fix.start + origin, fix.end + origin, fix.text), reasons[fix])
            for fix in safe_fixes(shown.view.report)
        ]
        if not proposals:
            self.noted.emit(say("window.no_fixes"))
            return
        self._page.card.close_up()
        dialog = ReviewAllDialog(self._page, text, proposals)
        dialog.decided.connect(self._edit)
        self._checker.changed.connect(dialog.show_outcome)
        dialog.present()

    def copy_all(self) -> None:
        copy_text(self._editor.text())
        self.done.emit(say("window.copied"), False)

    def dismiss(self, scope: Scope, mark: Mark) -> None:
        """A single mark is kept for this text alone. The wider scopes last."""
        if (shown := self._checker.shown) is None:
            return
        dismissal = Dismissal.of(scope, mark, shown.view.report.text)
        if scope is Scope.FINDING:
            self._keep([*self._checker.decisions.kept, dismissal])
        else:
            self._store.dismiss(dismissal)
        many = say(f"marks.{mark.name}.many")
        self._note_dismissal(dismissal, say(f"window.dismissed.{scope}", quote=quoted(mark.quote), many=many))

    def dismiss_verdict(self, label: Label) -> None:
        dismissal = Dismissal(Scope.VERDICT, label)
        self._store.dismiss(dismissal)
        self._note_dismissal(dismissal, say("window.dismissed.verdict"))

    def show_dismissals(self) -> None:
        DismissalsDialog(self._page, self._checker.decisions.kept, self._store.now.dismissals, self._restore).present()

    def undo(self) -> None:
        """Take back the last dismissal or the last edit, whichever is newer."""
        standing = {*self._checker.decisions.kept, *self._store.now.dismissals}
        self._dismissed[:] = [each for each in self._dismissed if each[1] in standing]
        if self._dismissed and self._dismissed[-1][0] == hash(self._editor.text()):
            self._restore([self._dismissed.pop()[1]])
            self.done.emit(say("window.restored"), False)
        else:
            self._editor.undo()

    def _highlight_of(self, mark: Mark) -> Highlight[Mark] | None:
        if (shown := self._checker.shown) and mark.name in shown.filtered:
            self._checker.filter(shown.filtered - {mark.name})
        return self._editor.marks.of(mark)

    def _edit(self, fixes: Sequence[Fix]) -> None:
        if fixes:
            news = Difference.of(self._editor.text(), fixes[0]).spoken(done=True)
            self._editor.make(fixes)
            self._checker.check()
            self.done.emit(news if len(fixes) == 1 else say("window.fix.made", count=len(fixes)), True)

    def _keep(self, kept: Sequence[Dismissal]) -> None:
        self._checker.decide(replace(self._checker.decisions, kept=tuple(dict.fromkeys(kept))))

    def _restore(self, dismissals: Collection[Dismissal]) -> None:
        self._keep([each for each in self._checker.decisions.kept if each not in dismissals])
        self._store.restore(dismissals)

    def _note_dismissal(self, dismissal: Dismissal, news: str) -> None:
        self._dismissed.append((hash(self._editor.text()), dismissal))
        self.done.emit(news, True)

    def _request_rewrite(self, sentence: str) -> None:
        self._rewriting = self._page.card.highlight
        self._deep_read.rewrite(sentence)

    def _offer_rewrite(self, sentence: str, rewrite: str) -> None:
        asked = self._rewriting
        place = asked and self._editor.locate(asked.start, sentence)
        within = self._editor.marks.between(*map(QtOffsets(self._editor.text()).to_qt, place)) if place else []
        highlight = next((each for each in within if asked and each.mark.quote == asked.mark.quote), None)
        if not (highlight and self._page.card.suggest(highlight, sentence, rewrite)):
            self.noted.emit(say("window.rewrite_outdated"))
