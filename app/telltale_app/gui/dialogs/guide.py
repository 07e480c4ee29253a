"""The marks and the three forms on one page, and the credits."""

from importlib.metadata import version

from PySide6.QtWidgets import QBoxLayout, QWidget

from telltale import Form, Tic
from telltale.taxonomy import Family, Habit, MarkName
from telltale.wording import say
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.theme import SWATCH, swatch
from telltale_app.gui.widgets import button, column, label, paragraph, row


def show_guide(parent: QWidget) -> None:
    sheet = Sheet(parent, "How Telltale reads", say("guide.introduction"), width=900)
    tics = column(label("SEVEN TICS", role="eyebrow"), *map(_mark, Tic), None, spacing=8)
    habits = column(label("SEVEN HABITS, AND STRENGTHS", role="eyebrow"), *map(_mark, Habit), spacing=8)
    habits.addLayout(_entry(None, "Strength", say("guide.strength")))
    habits.addStretch()
    forms = column(label("THREE VERDICTS", role="eyebrow"), *map(_form, Form), None, spacing=8)
    forms.addWidget(paragraph(say("guide.keys"), muted=True))
    columns = row(tics, habits, forms, spacing=28)
    for number in range(columns.count()):
        columns.setStretch(number, 1)
    sheet.body.addLayout(columns)
    sheet.end_with([], [button("Close", sheet.accept)])
    sheet.present()


def show_about(parent: QWidget) -> None:
    sheet = Sheet(parent, f"Telltale {version('telltale-narrator')}", say("guide.about"), width=440)
    sheet.end_with([], [button("Close", sheet.accept)])
    sheet.present()


def _mark(name: MarkName) -> QBoxLayout:
    return _entry(name.family, say(f"marks.{name}.name"), say(f"guide.{name}"))


def _entry(family: Family | None, name: str, meaning: str) -> QBoxLayout:
    sample = label(wrap=False)
    sample.setPixmap(swatch(family).pixmap(SWATCH))
    return column(row(sample, label(name, wrap=False, role="term"), None), paragraph(meaning), spacing=1)


def _form(form: Form) -> QBoxLayout:
    term = label(form.replace("_", "-"), wrap=False, muted=True)
    name = row(label(say(f"forms.{form}.name"), wrap=False, role="term"), term, None)
    return column(name, paragraph(say(f"guide.{form}")), spacing=1)
