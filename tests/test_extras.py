import zipfile

import pytest

from telltale import TelltaleError
from telltale.extras import install, requirements


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Where pip installs, from a folder that has one wheel."""
    with zipfile.ZipFile(tmp_path / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": tmp_path, "TARGET": tmp_path / "site"}.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))
    return tmp_path / "site"


def test_an_extra_is_its_own_packages_alone():
    names = " ".join(requirements("transformers"))
    assert "peft" in names
    assert "llama" not in names


def test_a_package_is_installed(target):
    install(["tiny"], lambda _: None)
    assert (target / "tiny.py").exists()


def test_a_failed_installation_names_the_package(target):
    with pytest.raises(TelltaleError, match="No matching distribution found for tiny>=2"):
        install(["tiny>=2"], lambda _: None)


def test_an_installation_can_be_stopped(target):
    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install(["tiny"], stop)
    assert not target.exists()
