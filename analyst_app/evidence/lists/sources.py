"""Whatever a user offers as a gallery, as entries. No photo is decoded yet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence import nist
from analyst_app.evidence.contents import PackedVideo, Part, Still, parts
from analyst_app.evidence.files import open_file
from analyst_app.evidence.formats.archive import is_zip
from analyst_app.evidence.kinds import is_pdf, is_video
from analyst_app.evidence.lists import eye_files
from analyst_app.evidence.lists.face_list import FaceList
from analyst_app.evidence.lists.folders import NAMINGS, walk
from analyst_app.evidence.lists.listed_photo import ListedPhoto, SpooledPhotos
from analyst_app.evidence.lists.nist_entries import nist_entries
from analyst_app.evidence.lists.options import Findings, ReadOptions
from analyst_app.evidence.lists.photo_finder import is_photo_name
from analyst_app.evidence.photos import photo_format

_PACKED = (".zip", ".docx", ".pptx", ".odt")
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def read_source(
    path: Path, options: ReadOptions | None = None, progress: Progress = silent
) -> list[ListedPhoto]:
    """All of a source in memory, for training and evaluation."""
    return list(stream_source(path, options or ReadOptions(), Findings(), progress))


def stream_source(
    path: Path, options: ReadOptions, findings: Findings, progress: Progress = silent
) -> Iterable[ListedPhoto]:
    """A face list, a folder, a zip, a NIST file, a document or one photo."""
    path = path.absolute()
    if (options.member or options.page) and not (_is_packed(path) or _is_photo(path)):
        raise Refusal(f"{path} is not a zip, a document or a photo, so it has no page or member.")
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
    if is_video(path):
        raise Refusal(f"{path} is a video. A gallery is made of photos.")
    if _is_zip_of_photos(path, head):
        return _zip_entries(path, options, progress)
    if photo_format(head) or is_pdf(head):
        subject = _with_page(subject, options.page)
        entry = ListedPhoto(path, subject, member=options.member, page=options.page)
        beside = (path.with_suffix(suffix) for suffix in eye_files.SUFFIXES)
        sidecars = eye_files.read_sidecars(filter(Path.is_file, beside))
        return eye_files.with_sidecars([entry], sidecars)
    return FaceList(path, options, findings, progress)


def _is_zip_of_photos(path: Path, head: bytes) -> bool:
    """A workbook is a zip too, and one with no suffix is still a list."""
    return is_zip(head) and path.suffix.lower() in _PACKED


def _zip_entries(path: Path, options: ReadOptions, progress: Progress) -> Iterator[ListedPhoto]:
    """Named as the folder that was zipped would be, so its one top folder is nobody."""
    members, naming = [], NAMINGS[options.naming]
    for part in parts(path):
        progress(f"Listing {path.name}", 0, 0)
        if _is_hidden(part):
            continue
        if isinstance(part, Still):
            members.append((part.origin.member or "", part.origin.record))
        elif isinstance(part, PackedVideo):
            yield ListedPhoto(path, "", problem=f"{path}, {part.member} is a video, not a photo.")
        else:
            yield ListedPhoto(path, "", problem=part.reason)
    names = {member: member.split("/") for member, _ in members}
    if not names or options.member not in (None, *names):
        raise Refusal(f"{path} holds no photo{f' {options.member}' if options.member else 's'}.")
    top = 0
    while len(names) > 1 and len({tuple(name[: top + 1]) for name in names.values()}) == 1:
        top += 1
    for member, record in dict.fromkeys(members):
        if options.member in (None, member):
            name = Path(*names[member][top:] or [member]) if len(names) > 1 else Path(path.name)
            subject = _with_page(naming.subject(name), options.page)
            yield ListedPhoto(path, subject, record=record, member=member, page=options.page)


def _is_hidden(part: Part) -> bool:
    place = (
        part.origin.member
        if isinstance(part, Still)
        else part.member
        if isinstance(part, PackedVideo)
        else part.place
    )
    return (place or "").rpartition("/")[2].startswith(".")


def _with_page(subject: str, page: int | None) -> str:
    """Pages that are enrolled one at a time must not become one person by their file's name."""
    return f"{subject}, page {page}" if page else subject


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
            if problem := files[path] or (None if _is_packed(path) else _why_no_photo(path)):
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


def _is_photo(path: Path) -> bool:
    return path.is_file() and bool(photo_format(_head(path)))


def _is_packed(path: Path) -> bool:
    """A document or a zip, which stands for the one picture in it that has a face."""
    return path.suffix.lower() in (".pdf", *_PACKED)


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
