"""The file that a list's cell means, though the cell was written for another machine or folder."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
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
        self._found_in: Counter[tuple[str, ...]] = Counter()
        self._missing = 0

    def find(self, cell: str) -> Path:
        """A photo that is nowhere keeps its listed path, and reading it will say so."""
        name = cell.replace("\\", "/")
        # Windows would log in to whichever server a stranger's list names.
        remote = name.startswith(("//", "/??/")) and (
            PureWindowsPath(name).drive != self._folder.drive
        )
        if not remote and os.path.isfile(listed := self._folder / name):  # noqa: PTH113
            return listed
        if found := self._by_name(cell):
            self._found_in[found.relative_to(self._folder).parts[:-1][:1]] += 1
            return found
        if remote:
            raise Refusal(f"{cell} is a network address. Use a path relative to the list.")
        self._missing += 1
        return listed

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
        files = self._files.get(wanted[-1], []) if wanted else []
        shared = [_shared_folders(wanted, _parts(file)) for file in files]
        most = max(shared, default=0)
        best = [Path(file) for file, count in zip(files, shared, strict=True) if count == most]
        if not best or (most < len(wanted) - 1 and not self._moved(cell, wanted[-1 - most :])):
            return None
        if len(best) > 1:
            one, other = (file.relative_to(self._folder).as_posix() for file in best[:2])
            raise Refusal(
                f"“{cell}” fits {len(best):,} files, such as {one} and {other}. "
                "Give its folder and extension."
            )
        return best[0]

    def _moved(self, cell: str, tail: tuple[str, ...]) -> bool:
        """Whether the cell's other folders may be ignored: they are another machine's, and they
        are not what tells this photo from that of another row, as in Ann/1.jpg and Bob/1.jpg."""
        if not _ABSOLUTE.match(cell.replace("\\", "/")):
            return False
        rivals = self._folders_listed[tail[-1]]
        return sum(_shared_folders(tail, rival) == len(tail) - 1 for rival in rivals) == 1

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """By name, and a photo also by its name without the extension."""
        files: dict[str, list[str]] = {}
        for path, problem in walk(self._folder, self._progress, self._levels).items():
            is_photo = is_photo_name(path.name) or path.suffix.lower() in nist.SUFFIXES
            for name in () if problem else (path.name, path.stem)[: 1 + is_photo]:
                files.setdefault(_folded(name), []).append(str(path))
        return files

    @cached_property
    def _folders_listed(self) -> dict[str, set[tuple[str, ...]]]:
        listed: dict[str, set[tuple[str, ...]]] = {}
        for parts in filter(None, map(_parts, self._cells())):
            if parts[-1] in self._files:
                listed.setdefault(parts[-1], set()).add(parts)
        return listed


def _folded(name: str) -> str:
    """Windows ignores case, and macOS spells accents in its own way."""
    return unicodedata.normalize("NFC", name).casefold()


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", _folded(path)) if part not in ("", "."))


def _shared_folders(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """How many folders two paths have in common, counted back from their files."""
    pairs = zip(one[-2::-1], other[-2::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
