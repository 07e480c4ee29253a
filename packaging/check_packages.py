"""Install the wheel, the sdist and this clone's last commit outside the checkout, and use each with no network.

For Linux. Needs unshare, xvfb-run and xdotool.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from environments import PACKAGING, ROOT, environment, pip

_SOURCE_ROOTS = ("app/", "core/", "resources/", "training/telltale_training/")
_EXTRAS = ("llama_cpp", "nvidia", "torch", "transformers")


def build(folder: Path) -> tuple[Path, Path]:
    """The wheel is built from the sdist, which shows that the sdist is complete."""
    python = environment(folder / "environment")
    pip(python, "install", "build")
    subprocess.run([python, "-I", "-m", "build", "--quiet", f"--outdir={folder}", ROOT], check=True)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = [name.partition("/")[2] for name in archive.getnames()]
    needless = [name for name in names if "/" in name and not name.startswith(_SOURCE_ROOTS)]
    assert not needless, f"the sdist carries {needless}"
    for package in (wheel, sdist):
        print(f"{package.name}: {package.stat().st_size / 1e6:.1f} MB", flush=True)
    return wheel, sdist


def check(package: str | Path) -> None:
    print(package, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        python = environment(Path(folder))
        pip(python, "install", "--no-compile", "--only-binary=:all:", package)  # So no dependency needs a compiler.
        extras = [name for name in _EXTRAS if any(Path(folder).glob(f"lib/*/site-packages/{name}"))]
        assert not extras, f"the base install pulls in {extras}"
        test = [sys.executable, str(PACKAGING / "smoke_test.py"), str(python.with_name("telltale"))]
        subprocess.run(["unshare", "--map-root-user", "--net", "xvfb-run", "--auto-servernum", *test], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in (*build(Path(scratch)), f"git+{ROOT.as_uri()}"):
            check(each)
