"""What the panel shows while there is no text."""

import tomllib
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from telltale import Kind
from telltale.wording import say
from telltale_app.gui.widgets import button, column, label, row


@dataclass(frozen=True)
class Sample:
    title: str
    kind: Kind
    text: str


def samples() -> list[Sample]:
    entries = tomllib.loads((files("telltale_resources") / "samples.toml").read_text(encoding="utf-8"))
    return [Sample(entry["title"], Kind(entry["kind"]), entry["text"].strip()) for entry in entries["sample"]]


class Welcome(QWidget):
    sample_chosen = Signal(object)
    open_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.samples = [button(each.title, partial(self.sample_chosen.emit, each), sample=True) for each in samples()]
        introduction = column(
            label(say("window.welcome.title"), role="title"),
            label(say("window.welcome.what")),
            row(button("Open a file…", self.open_wanted.emit, primary=True), None),
            spacing=12,
        )
        offers = column(label("OR TRY A SAMPLE", role="eyebrow"), *self.samples)
        promise = label(say("window.welcome.promise"), muted=True)
        self.setLayout(column(introduction, offers, None, promise, margins=(28, 28, 28, 22), spacing=28))
