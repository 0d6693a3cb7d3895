"""The files under a folder, and the person that each one's name or place stands for."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.text import tidy

MAX_DEPTH = 32
MAX_FILES = 5_000_000

_CLUTTER = re.compile(
    r"\._.*|\.ds_store|~\$.*|.*:zone\.identifier|.*\.(xmp|aae|lnk)|(eh)?thumbs(_vista)?\.db.*"
    r"|desktop\.ini|picasa\.ini|icon\r|__macosx|@eadir|system volume information",
    re.IGNORECASE | re.DOTALL,
)
_CLUTTER_OR_HIDDEN = re.compile(
    rf"{_CLUTTER.pattern}|\..*|\$recycle\.bin|lost\+found", _CLUTTER.flags
)


@dataclass(frozen=True)
class Naming:
    """A rule for the person's name, given a file's path from the source folder."""

    title: str
    example: str
    rule: Callable[[Path], str]

    def subject(self, relative: Path) -> str:
        return tidy(self.rule(relative)) or tidy(relative.name)


def _stem(path: Path) -> str:
    """Without the extension; "J. Smith" has none."""
    return path.stem if path.suffix[1:].isalnum() else path.name


NAMINGS = {
    "folder": Naming(
        "A folder a person",
        "Ann Lee/2019/a.jpg → Ann Lee. A photo in no folder is a person of its own",
        lambda path: path.parts[0] if len(path.parts) > 1 else _stem(path),
    ),
    "parent": Naming(
        "The folder that holds the photo",
        "batch 1/Ann Lee/a.jpg → Ann Lee",
        lambda path: path.parent.name or _stem(path),
    ),
    "file": Naming("The whole file name", "Ann_Lee_02.jpg → Ann_Lee_02", _stem),
    "numbered": Naming(
        "The file name without its last number",
        "Ann_Lee_02.jpg → Ann_Lee",
        lambda path: re.sub(r"[ _.-]+\d+$| ?\(\d+\)$", "", _stem(path)),
    ),
    "prefix": Naming(
        "The file name up to the first _ - . or space",
        "A1234_front.jpg → A1234",
        lambda path: re.split(r"[ _.-]", path.name)[0],
    ),
    "digits": Naming(
        "The digits that start the file name",
        "00012fa010_930831.tif → 00012",
        lambda path: re.split(r"\D", path.name)[0] or _stem(path),
    ),
}
DEFAULT_NAMING = "folder"
"""In a flat folder this is the whole file name, which never merges IMG_01 and IMG_02."""


def walk(
    folder: Path, progress: Progress = silent, levels: int = MAX_DEPTH, *, hidden: bool = False
) -> dict[Path, str | None]:
    """Every file in name order, without system clutter. A sentence marks what cannot be entered.

    `hidden` takes hidden and deleted files too.
    """
    found: dict[Path, str | None] = {}
    for path, problem in _walk(
        folder, set(), 0, levels, _CLUTTER if hidden else _CLUTTER_OR_HIDDEN
    ):
        if len(found) % 500 == 0:
            progress(f"Listing {folder.name}", len(found), 0)
        if len(found) == MAX_FILES:
            raise Refusal(f"{folder} holds more than {MAX_FILES:,} files. Give it in parts.")
        found[path] = problem
    return found


def _walk(
    folder: Path, seen: set[Path], depth: int, levels: int, ignored: re.Pattern[str]
) -> Iterator[tuple[Path, str | None]]:
    real = folder.resolve()
    if real in seen or (depth and real in folder.parent.resolve().parents):
        yield folder, f"{folder} leads to a folder that is already being read."
        return
    if depth > levels:
        yield folder, f"{folder} is more than {levels} folders deep."
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            items = sorted((item.name, _is_folder(item)) for item in listing)
    except OSError as error:
        yield folder, describe(error)
        return
    for name, is_folder in items:
        if ignored.fullmatch(name):
            continue
        if is_folder:
            yield from _walk(folder / name, seen, depth + 1, levels, ignored)
        else:
            yield folder / name, None


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:  # A link to itself. Reading it will say so.
        return False
