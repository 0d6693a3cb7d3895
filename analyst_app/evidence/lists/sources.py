"""Whatever a user offers as a gallery, as entries. No photo is decoded yet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence import nist
from analyst_app.evidence.files import open_file
from analyst_app.evidence.lists import eye_files
from analyst_app.evidence.lists.face_list import FaceList
from analyst_app.evidence.lists.folders import NAMINGS, walk
from analyst_app.evidence.lists.listed_photo import ListedPhoto, SpooledPhotos
from analyst_app.evidence.lists.nist_entries import nist_entries
from analyst_app.evidence.lists.options import Findings, ReadOptions
from analyst_app.evidence.lists.photo_finder import is_photo_name
from analyst_app.evidence.photos import photo_format
from analyst_app.evidence.reading import is_video

_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def read_source(
    path: Path, encoding: str | None = None, progress: Progress = silent
) -> list[ListedPhoto]:
    """All of a source in memory, for training and evaluation."""
    return list(stream_source(path, ReadOptions(encoding=encoding), Findings(), progress))


def stream_source(
    path: Path, options: ReadOptions, findings: Findings, progress: Progress = silent
) -> Iterable[ListedPhoto]:
    """A face list, a folder, a NIST file or one photo."""
    path = path.absolute()
    read = _folder_entries if path.is_dir() else _file_entries
    entries = read(path, options, findings, progress)
    return (
        _with_eye_source(entries, options.eyes, options.encoding, path) if options.eyes else entries
    )


def _file_entries(
    path: Path, options: ReadOptions, findings: Findings, progress: Progress
) -> Iterable[ListedPhoto]:
    subject = NAMINGS[options.naming].subject(Path(path.name))
    head = _head(path)
    if nist.is_nist(head) or path.suffix.lower() in nist.SUFFIXES:
        return nist_entries(path, subject, options, findings)
    if photo_format(head):
        beside = (path.with_suffix(suffix) for suffix in eye_files.SUFFIXES)
        sidecars = eye_files.read_sidecars(filter(Path.is_file, beside))
        return eye_files.with_sidecars([ListedPhoto(path, subject)], sidecars)
    if is_video(path):
        raise Refusal(f"{path} is a video. A gallery is made of photos.")
    return FaceList(path, options, findings, progress)


def _folder_entries(
    folder: Path, options: ReadOptions, findings: Findings, progress: Progress
) -> Iterable[ListedPhoto]:
    files = walk(folder, progress)
    notes = list(filter(eye_files.is_eye_file, files))
    sidecars = eye_files.read_sidecars(tracked(notes, "Reading eye files", progress))
    paths = [path for path in files if path not in sidecars]
    if not paths:
        raise Refusal(f"{folder} holds no photos.")
    depth = _wrapper_depth(paths, len(folder.parts))

    def entries() -> Iterator[ListedPhoto]:
        for path in tracked(paths, f"Listing {folder.name}", progress):
            subject = NAMINGS[options.naming].subject(Path(*path.parts[depth:] or [path.name]))
            if problem := files[path] or _why_no_photo(path):
                yield ListedPhoto(path, "", problem=problem)
            elif _is_nist(path):
                # Each may be a person of its own, whom the folder's name alone would not show.
                own = NAMINGS["file"].subject(path)
                name = own if subject == own else f"{subject} ({own})"
                yield from nist_entries(path, name, options, findings)
            else:
                yield ListedPhoto(path, subject)

    return eye_files.with_sidecars(entries(), sidecars) if sidecars else entries()


def _head(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read(32)


def _why_no_photo(path: Path) -> str | None:
    """A README or a spreadsheet is nobody. A file that is named as a photo is not opened yet."""
    if is_photo_name(path.name) or path.suffix.lower() in nist.SUFFIXES:
        return None
    try:
        if photo_format(head := _head(path)) or nist.is_nist(head):
            return None
    except Refusal as refusal:
        return str(refusal)
    if path.suffix.lower() in _SPREADSHEETS:
        return f"{path} is a spreadsheet, not a photo. If it lists the photos, enrol it instead."
    return f"{path} is {'a video, ' if is_video(path) else ''}not a photo."


def _is_nist(path: Path) -> bool:
    if path.suffix.lower() in nist.SUFFIXES:
        return True
    return not is_photo_name(path.name) and nist.is_nist(_head(path))


def _wrapper_depth(paths: list[Path], depth: int) -> int:
    """Unzipping wraps people's folders in one more, which must not become a single person."""
    while (
        len({path.parts[depth] for path in paths if len(path.parts) > depth + 1}) == 1
        and any(len(path.parts) > depth + 2 for path in paths)
        and all(_why_no_photo(path) for path in paths if len(path.parts) <= depth + 2)
    ):
        depth += 1
    return depth


def _with_eye_source(
    entries: Iterable[ListedPhoto], source: Path, encoding: str | None, photos: Path
) -> Iterable[ListedPhoto]:
    if source.is_dir():
        eyes = eye_files.read_eye_folder(source)
    else:
        eyes = eye_files.read_eye_file(source, encoding)
    if not eyes:
        raise Refusal(f"{source} holds no eye coordinates in the CSU, BioID or FERET layout.")
    others = SpooledPhotos(
        e for e in entries if e.path.name != source.name or e.path.resolve() != source.resolve()
    )
    unused = f"{source} names none of the photos in {photos}; its first is “{next(iter(eyes))}”."
    return eye_files.with_eyes(others, eyes, unused)
