import os
import runpy
import tomllib
from pathlib import Path

import pytest
from hypothesis import settings

from telltale.engines import open_engine

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

_SMALL_MODEL = runpy.run_path(str(Path(__file__).parent / "backends" / "small_model.py"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the developer's own settings, drafts, models and servers."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TELLTALE_HOME", str(folder))
    monkeypatch.setenv("TELLTALE_SERVERS", "")
    return folder


@pytest.fixture(scope="session")
def engine():
    return open_engine()


@pytest.fixture(scope="session")
def timid():
    """A cover letter with marks that have fixes, and one that has only a question."""
    return (
        "Dear Zoë,\n\n"
        "Sorry to bother you. I just wanted to apply for the post of buyer. I place forty orders a day.\n\n"
        "I don’t remember if I ever met our suppliers. I can start in June.\n"
    )


@pytest.fixture(scope="session")
def books():
    """A calm book in which chapter 4 rants, and a rant in which it is calm."""
    voices = tomllib.loads((Path(__file__).parent / "voices.toml").read_text(encoding="utf-8"))

    def book(usual, odd):
        pairs = [*zip(voices[usual][::2], voices[usual][1::2], strict=True)]
        pairs.insert(3, voices[odd][:2])
        return "".join(f"Chapter {n}\n\n{first}\n\n{second}\n\n" for n, (first, second) in enumerate(pairs, 1))

    return {"calm": book("calm", "rant"), "rant": book("rant", "calm")}


@pytest.fixture(scope="session")
def weights():
    """The folder of a real small model."""
    return _SMALL_MODEL["weights"]()


@pytest.fixture(scope="session")
def gguf():
    """The same model as a GGUF file."""
    return _SMALL_MODEL["gguf"]()
