"""What the panel shows while there is no text."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from telltale import Kind
from telltale.wording import say
from telltale_app.gui.widgets import button, column, label, row
from telltale_resources import read_table


@dataclass(frozen=True)
class Sample:
    title: str
    kind: Kind
    text: str


def samples() -> list[Sample]:
    return [Sample(each["title"], Kind(each["kind"]), each["text"].strip()) for each in read_table("samples")["sample"]]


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
