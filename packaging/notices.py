"""Licence notices for the stand-alone folder, from the files that really went into it."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from textwrap import fill, indent

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_DEBIAN_DOCS, _DEBIAN_TEXTS = Path("/usr/share/doc"), Path("/usr/share/common-licenses")


def write_notices(sources: Iterable[Path], folder: Path) -> None:
    """`sources` are the files that were collected, where they were found."""
    collected, texts = {source.absolute() for source in sources}, folder / "licences"
    preamble = Path(__file__).with_name("notices-preamble.txt").read_text(encoding="utf-8")
    lines = [preamble, "PYTHON AND ITS PACKAGES\n", f"Python {platform.python_version()}: PSF-2.0"]
    _copy(_python_licence(), texts / "Python" / "LICENSE.txt")
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        files = {Path(file.locate()): file for file in package.files or ()}
        if shipped := collected & files.keys():
            lines += _package(package, shipped, texts / package.name)
            collected -= shipped
    if system := list(_debian_packages(collected, texts / "system")):
        lines += [
            "\nLIBRARIES OF THE SYSTEM THAT BUILT THIS FOLDER\n",
            _wrapped(", ".join(system)),
        ]
    (folder / "THIRD-PARTY-NOTICES.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _python_licence() -> Path:
    """Among the library on Linux and macOS, and beside the interpreter on Windows."""
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for name in ("LICENSE.txt", "LICENSE_PYTHON.txt"):
            if Path(folder, name).is_file():
                return Path(folder, name)
    raise SystemExit("This Python has no licence file, so the folder may not be passed on.")


def _package(package: metadata.Distribution, shipped: set[Path], texts: Path) -> Iterator[str]:
    for file in package.files or ():
        if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE and ".." not in file.parts:
            _copy(Path(file.locate()), texts / file)
    yield f"{package.name} {package.version}: {_licence(package)}"
    # Where wheels keep other projects' libraries on Linux and Windows, and on macOS.
    carried = [path for path in shipped if path.parent.name.endswith((".libs", ".dylibs"))]
    if names := sorted({re.split(r"-[0-9a-f]{8}|\.", path.name)[0] for path in carried}):
        yield _wrapped(f"carries {', '.join(names)}")


def _licence(package: metadata.Distribution) -> str:
    fields = package.metadata
    classifiers = fields.get_all("Classifier", [])
    named = [each.split(" :: ")[-1] for each in classifiers if each.startswith("License ::")]
    # The older `License` field may hold the whole text.
    brief = [each for each in fields.get_all("License", []) if "\n" not in each]
    return ", ".join(fields.get_all("License-Expression") or brief or named) or "see its folder"


def _debian_packages(sources: set[Path], texts: Path) -> Iterator[str]:
    # By name, as dpkg may know a file under /usr/lib by its path under /lib.
    system = (source for source in sources if str(source).startswith(("/lib", "/usr/lib")))
    libraries = [f"*/{source.name}" for source in system if ".so." in source.name]
    if not (libraries and shutil.which("dpkg-query")):
        return
    owners = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True).stdout
    shutil.copytree(_DEBIAN_TEXTS, texts.with_name("common-licenses"))  # Which those refer to.
    for name in sorted({line.split(":")[0] for line in owners.splitlines()}):
        _copy(_DEBIAN_DOCS / name / "copyright", texts / f"{name}.txt")
        yield name


def _wrapped(text: str) -> str:
    return indent(fill(text, 96, break_on_hyphens=False), "    ")


def _copy(source: Path, target: Path) -> None:
    if source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
