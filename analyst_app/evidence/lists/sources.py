"""Whatever a user offers as a gallery, as a list of entries."""

from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence import nist
from analyst_app.evidence.files import open_file
from analyst_app.evidence.lists import eye_files
from analyst_app.evidence.lists.face_list import read_face_list
from analyst_app.evidence.lists.folders import DEFAULT_NAMING, NAMINGS, Naming, walk
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.photos import photo_format
from analyst_app.evidence.reading import is_video


def read_source(
    path: Path,
    eyes: Path | None = None,
    naming: str = DEFAULT_NAMING,
    progress: Progress = silent,
) -> list[ListedPhoto]:
    """A face list, a folder, a NIST file or one photo. No photo is decoded yet.

    `eyes` is an eye file, or a folder with one a photo; `naming` is a key of `NAMINGS`.
    """
    path = path.absolute()
    if path.is_dir():
        entries = _folder_entries(path, NAMINGS[naming], progress)
    else:
        entries = _file_entries(path, NAMINGS[naming])
    return _with_eye_source(entries, eyes, path) if eyes else entries


def _file_entries(path: Path, naming: Naming) -> list[ListedPhoto]:
    with open_file(path) as file:
        head = file.read(32)
    subject = naming.subject(Path(path.name))
    if nist.is_nist(head) or path.suffix.lower() in nist.SUFFIXES:
        return _nist_entries(path, subject)
    if photo_format(head):
        beside = (path.with_suffix(suffix) for suffix in eye_files.SUFFIXES)
        sidecars = eye_files.read_sidecars(filter(Path.is_file, beside))
        return eye_files.with_sidecars([ListedPhoto(path, subject)], sidecars)
    if is_video(path):
        raise Refusal(f"{path} is a video. A gallery is made of photos.")
    return read_face_list(path)


def _nist_entries(path: Path, subject: str) -> list[ListedPhoto]:
    """`subject` serves when the file does not say who it is about."""
    try:
        record = nist.read_transaction(path)
    except Refusal as refusal:
        return [ListedPhoto(path, subject, problem=str(refusal))]
    numbers = range(1, len(record.faces) + 1)
    return [
        ListedPhoto(path, record.subject or subject, None, record.details, number)
        for number in numbers
    ]


def _folder_entries(folder: Path, naming: Naming, progress: Progress) -> list[ListedPhoto]:
    files = walk(folder, progress)
    notes = list(filter(eye_files.is_eye_file, files))
    sidecars = eye_files.read_sidecars(tracked(notes, "Reading eye files", progress))
    paths = [path for path in files if path not in sidecars]
    if not paths:
        raise Refusal(f"{folder} holds no photos.")
    depth = _wrapper_depth(paths, len(folder.parts))
    entries = []
    for path in tracked(paths, f"Listing {folder.name}", progress):
        subject = naming.subject(Path(*path.parts[depth:] or [path.name]))
        if path.suffix.lower() in nist.SUFFIXES:
            entries += _nist_entries(path, subject)
        else:
            entries.append(ListedPhoto(path, subject, problem=files[path]))
    return eye_files.with_sidecars(entries, sidecars) if sidecars else entries


def _wrapper_depth(paths: list[Path], depth: int) -> int:
    """Unzipping wraps people's folders in one more, which must not become a single person."""
    while (
        len({path.parts[depth] for path in paths if len(path.parts) > depth + 1}) == 1
        and any(len(path.parts) > depth + 2 for path in paths)
        and not any(_is_photo(path) for path in paths if len(path.parts) <= depth + 2)
    ):
        depth += 1
    return depth


def _is_photo(path: Path) -> bool:
    try:
        with open_file(path) as file:
            return photo_format(file.read(32)) is not None
    except Refusal:
        return False


def _with_eye_source(entries: list[ListedPhoto], source: Path, photos: Path) -> list[ListedPhoto]:
    eyes = eye_files.read_eye_folder(source) if source.is_dir() else eye_files.read_eye_file(source)
    if not eyes:
        raise Refusal(f"{source} holds no eye coordinates in the CSU, BioID or FERET layout.")
    entries = [
        e for e in entries if e.path.name != source.name or e.path.resolve() != source.resolve()
    ]
    marked = eye_files.with_eyes(entries, eyes)
    if all(new is old for new, old in zip(marked, entries, strict=True)):
        raise Refusal(
            f"{source} names none of the photos in {photos}; its first is “{next(iter(eyes))}”."
        )
    return marked
