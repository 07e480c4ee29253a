"""A real small model, in each form that a backend takes. Slow builds are kept in the user's cache folder."""

import runpy
from pathlib import Path

import pytest

_SMALL_MODEL = runpy.run_path(str(Path(__file__).with_name("small_model.py")))


@pytest.fixture(scope="session")
def weights():
    return _SMALL_MODEL["weights"]()


@pytest.fixture(scope="session")
def gguf():
    return _SMALL_MODEL["gguf"]()
