"""The file that a list's cell means, though the cell was written for another machine or folder."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path, PureWindowsPath

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.base.wording import counted
from analyst_app.evidence import nist
from analyst_app.evidence.lists.folders import MAX_DEPTH, walk

_PHOTO_NAME = re.compile(
    r".+\.(jpe?g|jfif|png|tiff?|bmp|gif|webp|hei[cf]|avif|jp2|j2k|p[bgpn]m)", re.I | re.DOTALL
)
_ABSOLUTE = re.compile(r"/|[a-z]:/|file:/", re.IGNORECASE)
_LEVELS_BESIDE = 2
"""A list may lie in a home folder, which must not be searched to its depths."""

_Parts = tuple[str, ...]


def is_photo_name(name: str) -> bool:
    return _PHOTO_NAME.fullmatch(name) is not None


class PhotoFinder:
    """`folder` holds the photos, if the analyst named one. `cells` reads all path cells again."""

    def __init__(
        self,
        source: Path,
        folder: Path | None,
        cells: Callable[[], Iterable[str]],
        progress: Progress,
    ) -> None:
        self._source, self._cells, self._progress = source, cells, progress
        self._folder = folder.absolute() if folder else source.parent
        self._levels = MAX_DEPTH if folder else _LEVELS_BESIDE
        self._found_in: Counter[_Parts] = Counter()
        self._missing = 0

    def find(self, cell: str) -> tuple[Path, bool]:
        """Also whether it is there. A photo that is nowhere keeps its listed path."""
        name = cell.replace("\\", "/")
        # Windows would log in to whichever server a stranger's list names.
        remote = name.startswith(("//", "/??/")) and (
            PureWindowsPath(name).drive != self._folder.drive
        )
        if not remote and os.path.isfile(listed := self._folder / name):  # noqa: PTH113
            return listed, True
        if found := self._by_name(cell):
            self._found_in[found.relative_to(self._folder).parts[:-1][:1]] += 1
            return found, True
        if remote:
            raise Refusal(f"{cell} is a network address. Use a path relative to the list.")
        self._missing += 1
        return listed, False

    def could_be_file(self, cell: str) -> bool:
        """False for mere words or a number, such as a sheet has below its last row."""
        return is_photo_name(cell) or len(parts := _parts(cell)) > 1 or parts in self._files

    def notes(self) -> Iterator[str]:
        """What the analyst should know, once every cell has been looked for."""
        name = self._source.name
        if self._found_in:
            places = (
                f"{self._folder.joinpath(*at)} ({n:,})" for at, n in self._found_in.most_common(5)
            )
            yield f"Photos of {name} were found by their names in {', '.join(places)}."
        if self._missing:
            photos = counted(self._missing, "photo")
            yield f"{photos} of {name} cannot be found, starting from {self._folder}."

    def _by_name(self, cell: str) -> Path | None:
        """The file whose path ends most like the cell. Two that fit equally are refused."""
        wanted = _parts(cell)
        files = self._files.get(wanted[-1:], [])
        shared = 0
        if len(wanted) > 1 and (closer := self._files.get(wanted[-2:])):
            counts = {file: _shared_folders(wanted, _parts(file)) for file in closer}
            shared = max(counts.values())
            files = [file for file in closer if counts[file] == shared]
        if not files or (shared < len(wanted) - 1 and not self._moved(cell, wanted[-1 - shared :])):
            return None
        if len(files) > 1:
            one, other = (Path(file).relative_to(self._folder).as_posix() for file in files[:2])
            raise Refusal(
                f"“{cell}” fits {len(files):,} files, such as {one} and {other}. "
                "Give its folder and extension."
            )
        return Path(files[0])

    def _moved(self, cell: str, tail: _Parts) -> bool:
        """Whether the cell's other folders may be ignored: they are another machine's, and they
        are not what tells this photo from that of another row, as in Ann/1.jpg and Bob/1.jpg."""
        if not _ABSOLUTE.match(cell.replace("\\", "/")):
            return False
        rivals = (other for other in self._listed[tail[-2:]] if other[-len(tail) :] == tail)
        return len(list(islice(rivals, 2))) == 1

    @cached_property
    def _files(self) -> dict[_Parts, list[str]]:
        """By name, and by folder and name. A photo is also known without its extension."""
        files: dict[_Parts, list[str]] = defaultdict(list)
        for path, problem in walk(self._folder, self._progress, self._levels).items():
            is_photo = is_photo_name(path.name) or path.suffix.lower() in nist.SUFFIXES
            for name in () if problem else (path.name, path.stem)[: 1 + is_photo]:
                files[(_folded(name),)].append(str(path))
                files[_folded(path.parent.name), _folded(name)].append(str(path))
        return files

    @cached_property
    def _listed(self) -> dict[_Parts, set[_Parts]]:
        """The list's own paths, under the same keys."""
        listed = defaultdict(set)
        for parts in map(_parts, self._cells()):
            for key in filter(self._files.__contains__, (parts[-1:], parts[-2:])):
                listed[key].add(parts)
        return listed


def _folded(name: str) -> str:
    """Windows ignores case, and macOS spells accents in its own way."""
    return unicodedata.normalize("NFC", name).casefold()


def _parts(path: str) -> _Parts:
    return tuple(part for part in re.split(r"[/\\]", _folded(path)) if part not in ("", ".", ".."))


def _shared_folders(one: _Parts, other: _Parts) -> int:
    """How many folders two paths have in common, counted back from their files."""
    pairs = zip(one[-2::-1], other[-2::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
