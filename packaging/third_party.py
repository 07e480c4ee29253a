"""The licences of everything that goes into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice|sboms/.*(?:cdx|cyclonedx)|METADATA$", re.IGNORECASE)


def write_licences(bundled: Iterable[Path], folder: Path) -> None:
    """Fill `folder` from the Python packages and the Debian packages that the bundled files come from."""
    shutil.copytree(Path(__file__).with_name("licences"), folder)
    owners = {path: package for package in distributions() for path in _files(package)}
    sources = {path.resolve() for path in bundled}
    for package in {owners[path] for path in sources & owners.keys()}:
        for name in package.files or ():
            if _NOTICE.search(name.as_posix()) and name.suffix not in (".py", ".pyc"):
                _copy(Path(name.locate()), folder / f"{package.name}-{package.version}" / "-".join(name.parts[1:]))
    home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(home, "LICENSE.txt"), folder / "Python.txt")
    for library in sources:
        if sys.platform == "linux" and library.is_relative_to(f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"):
            debian = _debian_package(library)
            _copy(Path("/usr/share/doc", debian, "copyright"), folder / f"{debian}.txt")


def _files(package: Distribution) -> Iterator[Path]:
    return (Path(name.locate()).resolve() for name in package.files or ())


def _debian_package(library: Path) -> str:
    # By the name alone, because dpkg knows some libraries by their path under /lib.
    return subprocess.check_output(["dpkg-query", "--search", f"*/{library.name}"], text=True).partition(":")[0]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    shutil.copyfile(source, target)
