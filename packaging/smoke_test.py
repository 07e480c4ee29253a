"""Use an installed Telltale as a person would, with no Python on the path and in an empty folder.

On Linux it needs a display and xdotool. To run it with no network: unshare -rn xvfb-run -a python smoke_test.py PROGRAM
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEXT = (
    "I guess I led the night team at the café. I don't remember the year, "
    "but we served two hundred meals a night, and we never closed early."
)
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 75>> stream
BT /F 12 Tf 14 TL 72 720 Td (I guess it was prob-) ' (ably a good one.) ' ET
endstream endobj
trailer <</Root 1 0 R>>
"""

_INHERITED = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "OMP_NUM_THREADS")
_FOLDERS = ("HOME", "USERPROFILE", "TELLTALE_HOME", "TMPDIR", "TEMP")
_PATIENCE = 120


@dataclass(frozen=True)
class Installation:
    program: Path
    folder: Path

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        variables |= {"PATH": "", "LANG": "C.UTF-8", **dict.fromkeys(_FOLDERS, str(self.folder))}
        return subprocess.Popen([self.program, *arguments], cwd=self.folder, env=variables, stdout=subprocess.PIPE)

    def run(self, *arguments: str) -> bytes:
        process = self.start(*arguments)
        printed = process.communicate()[0]
        assert process.returncode == 0, f"{arguments} ended with status {process.returncode}"
        return printed

    def check(self, *arguments: str) -> Any:
        return json.loads(self.run("check", *arguments, "--format=json"))


def commands(telltale: Installation) -> None:
    """Each format, because the readers and exports load their libraries only when they are used."""
    files = {"a.pdf": PDF, "a.rtf": rb"{\rtf1 I guess so.}", "a.csv": b"text\nI guess so."}
    for name, content in files.items():
        (telltale.folder / name).write_bytes(content)
    assert telltale.run("--version")[:1].isdigit()
    assert b"Hedging" in telltale.run("check", "letter.txt")
    assert b"hedging" in telltale.run("batch", "a.csv")
    assert b"not downloaded" in telltale.run("models", "list")
    assert all(verdict["label"] for verdict in telltale.check("letter.txt")["verdicts"].values())
    for ending in ("docx", "html"):
        telltale.run("check", "letter.txt", f"--format={ending}", f"--output=a.{ending}")
    for ending in ("docx", "html", "pdf", "rtf"):
        assert _finds_the_hedge(telltale.check(f"a.{ending}")), ending


def local_model(telltale: Installation, gguf: Path) -> None:
    report = telltale.check("letter.txt", "--backend=llama", f"--model={gguf}", "--alone")
    assert report["backend"] == {"name": "llama", "model": gguf.name}
    assert report["verdicts"]["inter_textual"]["probabilities"]


def window(telltale: Installation) -> None:
    with telltale.start("letter.txt") as process:
        try:
            # The window puts a file on its list of recent ones once it shows the text.
            _wait_for(process, (telltale.folder / "preferences.json").exists)
            if sys.platform == "linux":
                report = telltale.folder / "letter (report).json"
                _wait_for(process, lambda: _export_json(process, report))
                assert _finds_the_hedge(json.loads(report.read_bytes()))
        finally:
            process.kill()


def _export_json(process: "subprocess.Popen[bytes]", report: Path) -> bool:
    """File, Export, the last format, and the name that is offered. Until the analysis is done, no dialog opens."""
    if not _press(process, "^Export$", "Return"):
        _press(process, "^letter.txt", "alt+f", "e", "Up", "Return")
    time.sleep(2)
    return report.exists()


def _press(process: "subprocess.Popen[bytes]", title: str, *keys: str) -> bool:
    search = ["search", "--all", "--onlyvisible", f"--pid={process.pid}", "--name", title]
    if subprocess.run(["xdotool", *search, "windowfocus", "--sync"], check=False).returncode:
        return False
    subprocess.run(["xdotool", "key", "--delay=300", *keys], check=True)
    return True


def _wait_for(process: "subprocess.Popen[bytes]", is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not is_done():
        assert process.poll() is None, f"the window ended with status {process.returncode}"
        assert time.monotonic() < deadline, "the window did not answer"
        time.sleep(1)


def _finds_the_hedge(report: Any) -> bool:
    return any(finding["quote"] == "I guess" for finding in report["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, metavar="PROGRAM")
    parser.add_argument("--gguf", type=Path, metavar="FILE", help="a small chat model, to test a deep read with")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        telltale = Installation(options.program.absolute(), Path(folder))
        (telltale.folder / "letter.txt").write_text(TEXT, encoding="utf-8")
        commands(telltale)
        print("The commands work.", flush=True)
        window(telltale)
        print("The window works.", flush=True)
        if options.gguf:
            local_model(telltale, options.gguf.absolute())
            print("The local model works.")


if __name__ == "__main__":
    main()
