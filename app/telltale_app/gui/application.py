"""Starts Qt and opens the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from telltale.storage import data_folder
from telltale_app.gui import heap
from telltale_app.gui.window import MainWindow
from telltale_resources import FOLDER


def prepare(app: QApplication) -> None:
    # Each call from Qt into Python waits this long for the analysing thread. At the default, typing would lag.
    sys.setswitchinterval(0.0002)
    # A full collection walks a novel's whole ledger while typing waits. An edit's passing objects must not start one.
    gc.set_threshold(100_000)
    heap.share_between_threads()
    app.setApplicationName("Telltale")
    app.setDesktopFileName("telltale")
    app.setWindowIcon(QIcon(str(FOLDER / "icons" / "telltale.svg")))
    app.setStyle("Fusion")


def run(file: Path | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C. The draft is recovered next time.
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = MainWindow(data_folder())
    window.show()
    QTimer.singleShot(0, lambda: window.start(file))
    return app.exec()
