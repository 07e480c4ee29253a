"""The seven tics and the three forms on one page, and the credits."""

from importlib.metadata import version

from PySide6.QtWidgets import QBoxLayout, QWidget

from telltale import Form, Tic
from telltale.wording import say
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.theme import SWATCH, swatch
from telltale_app.gui.widgets import button, column, label, paragraph, row


def show_guide(parent: QWidget) -> None:
    sheet = Sheet(parent, "How Telltale reads", say("guide.introduction"), width=860)
    tics = column(label("SEVEN TICS", role="eyebrow"), *map(_tic, Tic), None, spacing=8)
    forms = column(label("THREE VERDICTS", role="eyebrow"), *map(_form, Form), None, spacing=8)
    forms.addWidget(paragraph(say("guide.keys"), muted=True))
    both = row(tics, forms, spacing=32)
    both.setStretch(0, 1)
    both.setStretch(1, 1)
    sheet.body.addLayout(both)
    sheet.end_with([], [button("Close", sheet.accept)])
    sheet.present()


def show_about(parent: QWidget) -> None:
    sheet = Sheet(parent, f"Telltale {version('telltale-narrator')}", say("guide.about"), width=440)
    sheet.end_with([], [button("Close", sheet.accept)])
    sheet.present()


def _tic(tic: Tic) -> QBoxLayout:
    sample = label(wrap=False)
    sample.setPixmap(swatch(tic).pixmap(SWATCH))
    name = row(sample, label(say(f"marks.{tic}.name"), wrap=False, role="term"), None)
    return column(name, paragraph(say(f"guide.{tic}")), spacing=1)


def _form(form: Form) -> QBoxLayout:
    term = label(form.replace("_", "-"), wrap=False, muted=True)
    name = row(label(say(f"forms.{form}.name"), wrap=False, role="term"), term, None)
    return column(name, paragraph(say(f"guide.{form}")), spacing=1)
