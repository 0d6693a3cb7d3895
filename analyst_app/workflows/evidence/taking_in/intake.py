"""Which files a case is offered, and copying them in as exhibits."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.evidence.contents import PackedVideo, contents
from analyst_app.evidence.files import open_file
from analyst_app.evidence.formats.archive import Opener
from analyst_app.evidence.lists.folders import walk
from analyst_app.storage.case import Case, is_case, records
from analyst_app.storage.case.files import chunks, evidence_file
from analyst_app.storage.case.history import History
from analyst_app.storage.gallery import is_gallery
from analyst_app.workflows.evidence.exhibits import with_contents

KeptFiles = Mapping[str, records.Exhibit]


@dataclass(frozen=True)
class Stated:
    """What the analyst says of all the files that are taken in together."""

    camera: str | None = None
    clock_offset: float = 0


@dataclass(frozen=True)
class OfferedFile:
    path: Path
    camera: str = ""
    """Unless it was stated, the folder that holds it, within the one that was given."""
    clock_offset: float = 0
    problem: str | None = None


def offered_files(
    sources: Sequence[Path], stated: Stated, progress: Progress
) -> Iterator[OfferedFile]:
    """A gallery or a case among them is passed over: its files are no footage."""
    for source in sources:
        if not source.is_dir():
            yield OfferedFile(source, stated.camera or "", stated.clock_offset)
            continue
        found = walk(source, progress, hidden=True)
        stores = {path.parent for path in found if path.suffix == ".db" and _is_store(path.parent)}
        for store in sorted(stores):
            yield OfferedFile(store, problem=f"{store} is a gallery or a case, not footage.")
        for path, problem in found.items():
            if stores.isdisjoint(path.parents):
                camera = stated.camera or "/".join(path.relative_to(source).parts[:-1])
                yield OfferedFile(path, camera, stated.clock_offset, problem)


def admit(case: Case, offered: OfferedFile, kept: KeptFiles, progress: Progress) -> records.Exhibit:
    """Copy in a file that holds a picture, unless it is among `kept`. Nothing is logged."""
    if offered.problem:
        raise Refusal(offered.problem)
    path = offered.path
    with _reading(path.name):
        next(contents(path))
    file, sha256, size = _copy(case, partial(open_file, path), path.name, kept, progress)
    stated = offered.camera, offered.clock_offset
    return records.Exhibit(file, sha256, size, "footage", path.name, str(path), *stated)


def unpack(
    case: Case, archive: records.Exhibit, video: PackedVideo, kept: KeptFiles, progress: Progress
) -> records.Exhibit:
    """A video in a zip becomes an exhibit of its own, so that it can be played."""
    inside = PurePosixPath(video.member)
    file, sha256, size = _copy(case, video.open, inside.name, kept, progress)
    camera = "/".join(filter(None, (archive.camera, *inside.parts[:-1])))
    own = {"file": file, "sha256": sha256, "size": size, "name": inside.name, "camera": camera}
    return replace(archive, role="footage", member=video.member, packed_in=archive.sha256, **own)


def _copy(
    case: Case, opener: Opener, name: str, kept: KeptFiles, progress: Progress
) -> tuple[str, str, int]:
    digest, size = hashlib.sha256(), 0
    with _reading(name), opener() as original:
        for chunk in chunks(original):
            progress(f"Hashing {name}", 0, 0)
            digest.update(chunk)
            size += len(chunk)
    sha256 = digest.hexdigest()
    file = kept[sha256].file if sha256 in kept else evidence_file(name, sha256)
    if sha256 not in kept or not case.files.holds(file):
        case.files.copy_in(opener, file, sha256, name, progress)
    return file, sha256, size


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """A failing disk must cost one file, and not the rest."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror or error}.") from error


def restated(
    history: History, known: records.Exhibit, offered: records.Exhibit, stated: Stated
) -> Iterator[records.Described]:
    """What the analyst now says of a file that the case holds already."""
    state = history.exhibits.get(known.sha256)
    camera = state.camera if state else ""
    if offered.camera != camera and (stated.camera or not camera):
        yield records.Described((known.sha256,), camera=offered.camera)
    if stated.clock_offset and not (state and state.clock_offset == stated.clock_offset):
        yield records.Described(
            with_contents(history, known.sha256), clock_offset=stated.clock_offset
        )


def interrupted_sources(history: History) -> list[Path]:
    """What was being taken in when the work stopped. A stranger's case may name any path."""
    open_ones: dict[str, None] = {}
    for each in history.every(records.Intake):
        for source in each.record.sources:
            open_ones.pop(source, None)
            if each.record.begun:
                open_ones[source] = None
    return [Path(source) for source in open_ones]


def promise(case: Case, sources: Sequence[Path]) -> None:
    """For sources that must wait their turn, so that a crash meanwhile does not forget them."""
    case.append(records.Intake(tuple(str(each.absolute()) for each in sources), begun=True))


def give_up(case: Case) -> None:
    """Leave out the rest of an interrupted intake."""
    sources = tuple(map(str, interrupted_sources(case.history)))
    case.append(records.Intake(sources, begun=False))


def refused_files(history: History) -> dict[str, str]:
    """The cause by path, of each file that was refused and not taken in later."""
    refused: dict[str, str] = {}
    for entry in history.entries:
        if isinstance(said := entry.record, records.Rejected):
            refused[said.path] = said.reason
        elif isinstance(said, records.Exhibit):
            refused.pop(said.place, None)
    return refused


def faults(history: History) -> list[tuple[str, str]]:
    """(path, cause) for each file, or part of an exhibit, that could not be used."""
    return [
        *refused_files(history).items(),
        *(
            (each.file.place, fault if each.file.name in fault else f"{each.file.name}: {fault}")
            for each in history.exhibits.values()
            for fault in each.faults
        ),
    ]


def _is_store(folder: Path) -> bool:
    return is_case(folder) or is_gallery(folder)
