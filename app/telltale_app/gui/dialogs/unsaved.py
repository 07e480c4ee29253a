"""The question before unsaved changes are lost."""

from enum import IntEnum
from functools import partial

from PySide6.QtWidgets import QWidget

from telltale.wording import say
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.widgets import button


class Answer(IntEnum):
    CANCEL = 0  # What Qt gives for Escape and for closing the dialog.
    SAVE = 1
    DISCARD = 2


def ask_about_unsaved(parent: QWidget, name: str) -> Answer:
    sheet = Sheet(parent, "Save your changes?", say("window.unsaved", name=name), width=380)
    cancel, save, discard = (
        button(answer.name.capitalize(), partial(sheet.done, answer), primary=answer is Answer.SAVE)
        for answer in Answer
    )
    sheet.end_with([discard], [cancel, save])
    save.setFocus()
    answer = Answer(sheet.exec())
    sheet.deleteLater()
    return answer
