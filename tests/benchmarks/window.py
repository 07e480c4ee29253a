"""The real window, from launch to typing in a novel while it is analysed. Offscreen, unless QT_QPA_PLATFORM is set."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from workload import first_words, novel, peak_megabytes, seconds, show

TYPED = "and then I went home "


def measure(launched, folder):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from telltale_app import cli  # noqa: F401 (a real launch imports it)
    from telltale_app.gui.application import prepare
    from telltale_app.gui.window import MainWindow

    def idle(milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def analysed():
        while not window.checker.is_current:
            idle(10)

    def press(key):
        QTest.keyClick(window.editor, key)
        app.processEvents()

    def open_file(path):
        window.editor.document().setModified(False)
        window.files.open(path)
        app.processEvents()

    app = QApplication([])
    prepare(app)
    window = MainWindow(folder)
    window.show()
    app.processEvents()
    window.start(None)
    press("I")
    show("Launch to the first key on screen", f"{time.time() - launched:.2f} s", "under 1.5")
    open_file(folder / "short.txt")
    analysed()
    show("Launch to the first verdict", f"{time.time() - launched:.2f} s")
    show("Peak memory with a short text", f"{peak_megabytes():.0f} MB", "under 400")

    show("Opening the novel", f"{seconds(open_file, folder / 'novel.txt'):.2f} s", "under 1")
    window.editor.scroll_to(window.editor.document().characterCount() // 2)
    costs = []
    while len(costs) < 100:  # A key ends the analysis under way, so each waits for the next one to start.
        idle(220 + 37 * len(costs) % 300)
        costs.append(seconds(press, TYPED[len(costs) % len(TYPED)]))
    show(
        "A key in the novel during analysis, 95th percentile", f"{1000 * quantiles(costs, n=20)[-1]:.1f} ms", "under 16"
    )
    analysed()
    show("Peak memory with the novel analysed", f"{peak_megabytes():.0f} MB", "under 450")
    window.editor.document().setModified(False)
    window.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "novel.txt").write_text(novel(), encoding="utf-8")
        Path(folder, "short.txt").write_text(first_words(novel(), 300), encoding="utf-8")
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
        subprocess.run([sys.executable, __file__, str(time.time()), folder], env=environment, check=True)


if __name__ == "__main__":
    measure(float(sys.argv[1]), Path(sys.argv[2])) if sys.argv[1:] else main()
