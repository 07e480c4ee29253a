# PyInstaller's recipe. build_bundle.py runs it.
import shutil
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
from third_party import write_licences

PACKAGING = Path(SPECPATH)
ICON = PACKAGING.parent / "resources/telltale_resources/icons/telltale.svg"

# Windows and macOS tell a program with a window from one for a terminal.
CONSOLES = {"telltale": True} if sys.platform == "linux" else {"telltale-window": False, "telltale": True}

IMPORTED_BY_NAME = ["anyio", "chardet", "filelock", "smart_open", "socksio", "telltale", "telltale_resources"]

# PyInstaller takes every plugin of Qt's, and all that each links to.
UNUSED = [
    *("*VirtualKeyboard*", "*virtualkeyboard*", "*Qt*Quick*", "*Qt*Qml*", "*/imageformats/*pdf*", "*/translations/*"),
    *("*EglFS*", "*EglFs*", "*/egldeviceintegrations/*", "*/plugins/generic/*", "*libqgtk3*"),
    *(f"*/platforms/libq{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhrdisplay", "vnc")),
    "*libonnxruntime.so*",  # For C programs.
    "*/direct_url.json",  # The path of the checkout.
]
# Those that a Linux desktop may lack, or have in another version. Its graphics, font and C++ libraries must be its own.
SYSTEM_LIBRARIES = [
    *(f"libxcb-{name}*" for name in ("cursor", "icccm", "image", "keysyms", "render", "shape", "util", "xkb")),
    *("libxkbcommon*", "libbz2*", "libcrypto*", "libffi*", "liblzma*", "libsqlite3*", "libssl*"),
]


def is_used(path):
    dictionary = fnmatch(path.as_posix(), "spellchecker/resources/*") and not path.name.startswith("en.")
    return not (dictionary or any(fnmatch(path.as_posix(), pattern) for pattern in UNUSED))


analysis = Analysis(
    [str(PACKAGING / "entry.py")],
    binaries=collect_dynamic_libs("llama_cpp"),  # Loaded with ctypes.
    datas=[
        *collect_data_files("telltale_resources"),
        *collect_data_files("spellchecker"),
        *copy_metadata("telltale-narrator", recursive=True),  # Several libraries look up their own version.
        *copy_metadata("llguidance"),
    ],
    hiddenimports=[module for package in IMPORTED_BY_NAME for module in collect_submodules(package)],
    module_collection_mode={"docx": "pyz+py"},  # It finds its templates by way of a folder of its sources.
    # Optional imports of our libraries. readline must stay out in any case: it is under the GPL.
    excludes=["PIL", "PySide6.QtNetwork", "fsspec", "huggingface_hub", "readline", "setuptools", "tkinter"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [entry for entry in analysis.binaries + analysis.datas if is_used(Path(entry[0]))]

picture, icon = QImageReader(str(ICON)), str(Path(workpath, "telltale.png"))
picture.setScaledSize(QSize(1024, 1024))
assert picture.read().save(icon), picture.errorString()

licences = Path(workpath, "licences")
write_licences([Path(source) for _, source, kind in [*analysis.pure, *files] if kind != "SYMLINK" and source], licences)

modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in CONSOLES.items()
]
folder = COLLECT(*programs, files, Tree(str(licences), prefix="licences"), name="Telltale")

if sys.platform == "linux":
    for extra in (ICON, *(PACKAGING / "linux").iterdir()):
        shutil.copy(extra, folder.name)
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Telltale.app",
        icon=icon,
        bundle_identifier="org.telltale.Telltale",
        version=version("telltale-narrator"),
        info_plist={"CFBundleExecutable": "telltale-window", "LSBackgroundOnly": False},
    )
