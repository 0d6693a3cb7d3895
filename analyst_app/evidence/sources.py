"""Whatever a user offers as a gallery, as a list of entries."""

import os
from pathlib import Path

from analyst_app.errors import Refusal
from analyst_app.evidence import eye_files, nist
from analyst_app.evidence.entries import Entry
from analyst_app.evidence.face_list import read_face_list
from analyst_app.evidence.files import open_file
from analyst_app.evidence.folders import DEFAULT_NAMING, NAMINGS, Naming, walk
from analyst_app.evidence.photos import photo_format
from analyst_app.evidence.reading import is_video
from analyst_app.progress import Progress, silent


def read_source(
    path: Path,
    eyes: Path | None = None,
    naming: str = DEFAULT_NAMING,
    progress: Progress = silent,
) -> list[Entry]:
    """A face list, a folder, a NIST file or one photo. No photo is decoded yet.

    `eyes` is an eye file, or a folder with one a photo; `naming` is a key of `NAMINGS`.
    """
    path = path.absolute()
    if path.is_dir():
        entries = _folder_entries(path, NAMINGS[naming], progress)
    else:
        entries = _file_entries(path, NAMINGS[naming])
    return _with_eye_source(entries, eyes, path) if eyes else entries


def _file_entries(path: Path, naming: Naming) -> list[Entry]:
    with open_file(path) as file:
        head = file.read(32)
    if nist.is_nist(head) or path.suffix.lower() in nist.SUFFIXES:
        return _nist_entries(path)
    if photo_format(head):
        beside = (path.with_suffix(suffix) for suffix in eye_files.SUFFIXES)
        eyes = eye_files.read_eye_files(filter(Path.is_file, beside), path.parent)
        entry = Entry(path, naming.subject(Path(path.name)))
        return eye_files.with_eyes([entry], eyes, exact_in=path.parent)
    if is_video(path):
        raise Refusal(f"{path} is a video. A gallery is made of photos.")
    return read_face_list(path)


def _nist_entries(path: Path) -> list[Entry]:
    try:
        record = nist.read_transaction(path)
    except Refusal as refusal:
        return [Entry(path, path.stem, problem=str(refusal))]
    numbers = range(1, len(record.faces) + 1)
    return [Entry(path, record.subject, None, record.details, number) for number in numbers]


def _folder_entries(folder: Path, naming: Naming, progress: Progress) -> list[Entry]:
    files = walk(folder, progress)
    notes = [path for path in files if path.suffix.lower() in eye_files.SUFFIXES]
    for path in notes:
        del files[path]
    if not files:
        raise Refusal(f"{folder} holds no photos.")
    top = _without_wrappers(folder, list(files))
    entries = []
    for done, (path, problem) in enumerate(files.items()):
        if path.suffix.lower() in nist.SUFFIXES:
            progress("Reading NIST records", done, len(files))
            entries += _nist_entries(path)
        else:
            entries.append(Entry(path, naming.subject(path.relative_to(top)), problem=problem))
    if not notes:
        return entries
    return eye_files.with_eyes(entries, eye_files.read_eye_files(notes, folder), exact_in=folder)


def _without_wrappers(folder: Path, files: list[Path]) -> Path:
    """Unzipping wraps people's folders in one more, which must not become a single person."""
    common = Path(os.path.commonpath([path.parent for path in files]))
    if common != folder and all(path.parent == common for path in files):
        return common.parent
    return common


def _with_eye_source(entries: list[Entry], source: Path, photos: Path) -> list[Entry]:
    if source.is_dir():
        paths = [path for path in walk(source) if path.suffix.lower() in eye_files.SUFFIXES]
        eyes = eye_files.read_eye_files(paths, source)
    else:
        eyes = eye_files.read_eye_file(source)
    if not eyes:
        raise Refusal(f"{source} holds no eye coordinates in the CSU, BioID or FERET layout.")
    marked = eye_files.with_eyes(entries, eyes)
    if all(new is old for new, old in zip(marked, entries, strict=True)):
        raise Refusal(
            f"{source} names none of the photos in {photos}; its first is “{next(iter(eyes))}”."
        )
    return marked
