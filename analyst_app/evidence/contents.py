"""Everything in one file: its still pictures, its video streams, and what cannot be read."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence import nist, photos
from analyst_app.evidence.files import HEAD, known_hash, open_file, read_whole, size_of
from analyst_app.evidence.formats import jpeg
from analyst_app.evidence.formats.archive import Archive, Member, Opener, OverLimit, is_zip
from analyst_app.evidence.kinds import announces_video, is_pdf, is_still, is_video
from analyst_app.evidence.picture import REVISION, Origin, Picture

MAX_PAGES = 2000


@dataclass(frozen=True)
class Footage:
    """One video stream, for `Video(path, stream=...)`."""

    stream: int | None


@dataclass(frozen=True)
class PackedVideo:
    """A video in a zip, which has to be a file of its own before it can be played."""

    member: str
    open: Opener
    """Use it in a `with`, at any time. Damage that shows while reading is a `Refusal`."""


@dataclass(frozen=True)
class Unreadable:
    place: str
    """In words, as `Origin.place`."""
    reason: str


@dataclass(frozen=True)
class Still:
    """A picture that is listed, and not yet decoded."""

    origin: Origin
    read: Callable[[], Picture | None]
    """None for a page that holds only text. Call it before the next part is taken."""


Part = Still | PackedVideo | Unreadable


def contents(path: Path) -> Iterator[Picture | Footage | PackedVideo | Unreadable]:
    """One picture is decoded at a time. A file with nothing usable in it is refused."""
    if is_video(path):
        from analyst_app.evidence.video import streams_of

        yield from map(Footage, streams_of(path))
        return
    faults: list[Unreadable] = []
    usable = False
    for item in decoded(parts(path)):
        if isinstance(item, Unreadable) and not usable:
            faults.append(item)
        else:
            yield from (*faults, item)
            faults, usable = [], True
    if not usable:
        raise nothing_usable(path, faults)


def decoded(listed: Iterator[Part]) -> Iterator[Picture | PackedVideo | Unreadable]:
    for part in listed:
        try:
            if item := part.read() if isinstance(part, Still) else part:
                yield item
        except Refusal as refusal:
            assert isinstance(part, Still)
            yield Unreadable(part.origin.place, str(refusal))


def nothing_usable(path: Path, faults: list[Unreadable]) -> Refusal:
    if len(faults) == 1:
        return Refusal(faults[0].reason)
    first = f" {faults[0].reason}" if faults else ""
    return Refusal(f"{path} holds no picture{' that can be read' if faults else ''}.{first}")


def parts(path: Path, member: str | None = None, revision: int = REVISION) -> Iterator[Part]:
    """What a file that is not a video holds; of a zip, only `member` if one is named."""
    with open_file(path) as file:
        head = file.peek(HEAD)[:HEAD]
        if is_zip(head):
            archive = Archive(path)
            members = archive.members()
            yield from _packed(archive, members, path, member, revision)
            return
        if nist.is_nist(head):
            content = read_whole(file, nist.MAX_BYTES, "a NIST file")
        else:
            if size_of(file) > photos.QUICK_BYTES and not is_pdf(head):
                photos.check_header(file, str(path))
            content = read_whole(file, photos.MAX_BYTES, "a photo or a document")
    # The bytes are read once, so the hash is of exactly what is decoded.
    origin = Origin(path.absolute(), hashlib.sha256(content).hexdigest())
    yield from _stills(content, origin, str(path), revision)


def _packed(
    archive: Archive,
    members: Iterator[Member],
    path: Path,
    wanted: str | None,
    revision: int,
    depth: int = 1,
) -> Iterator[Part]:
    for member in members:
        if wanted is not None and not f"{wanted}/".startswith(f"{member.name}/"):
            continue
        try:
            if is_zip(member.head()):
                inner = archive.members(member, depth + 1)
                yield from _packed(archive, inner, path, wanted, revision, depth + 1)
            else:
                yield from _unpacked(member, path, revision)
        except OverLimit:
            raise
        except Refusal as refusal:
            yield Unreadable(member.name, str(refusal))


def _unpacked(member: Member, path: Path, revision: int) -> Iterator[Part]:
    head, name = member.head(), f"{path}, {member.name}"
    origin = Origin(path.absolute(), known_hash(path), member=member.name)
    # Telling a photo from Motion JPEG takes a long read, which a name like a photo's puts off.
    named_as_photo = member.name.lower().endswith((".jpg", ".jpeg"))
    if announces_video(head, member.name) or (not named_as_photo and _is_motion_jpeg(member)):
        yield PackedVideo(member.name, member.reopen)
    elif photos.photo_format(head) not in (None, "TIFF"):
        yield Still(origin, partial(_packed_photo, member, origin, name, revision))
    elif is_still(head):
        yield from _stills(member.read(), origin, name, revision)
    elif not member.in_document:
        raise Refusal(f"{name} is not a photo, a document or a video.")


def _is_motion_jpeg(member: Member) -> bool:
    with member.open() as file:
        return file.read(3) == jpeg.START and jpeg.is_motion_jpeg(
            jpeg.START + file.read(photos.QUICK_BYTES)
        )


def _packed_photo(member: Member, origin: Origin, name: str, revision: int) -> Picture:
    content = member.read()
    if content.startswith(jpeg.START) and jpeg.is_motion_jpeg(content):
        raise Refusal(f"{name} is a video that is named as a photo. Unpack the zip first.")
    return photos.photo(content, origin, name, revision)


def _stills(content: bytes, origin: Origin, name: str, revision: int) -> Iterator[Still]:
    if nist.is_nist(content[:HEAD]):
        for record, face in enumerate(nist.parse_transaction(content, name).faces, 1):
            at = replace(origin, record=record)
            yield Still(at, partial(nist.face_picture, face, at, name))
    elif is_pdf(content[:HEAD]):
        from analyst_app.evidence.formats import pdf

        def draw(at: Origin, page: int) -> Picture | None:
            pixels = pdf.draw_page(content, page, f"{name}, page {page}")
            return None if pixels is None else Picture(pixels, at)

        for page in _numbers(pdf.page_count(content, name), name):
            at = replace(origin, page=page)
            yield Still(at, partial(draw, at, page))
    elif len(pages := photos.pages(content, MAX_PAGES + 1)) > 1:
        for page, cut in zip(_numbers(len(pages), name), pages, strict=True):
            at = replace(origin, page=page)
            yield Still(at, partial(_page, cut, at, f"{name}, page {page}", revision))
    else:
        yield Still(origin, partial(photos.photo, content, origin, name, revision))


def _page(cut: Callable[[], bytes], origin: Origin, name: str, revision: int) -> Picture:
    return photos.photo(cut(), origin, name, revision)


def _numbers(pages: int, name: str) -> range:
    if pages > MAX_PAGES:
        raise Refusal(f"{name} has more than {MAX_PAGES:,} pages. Split it.")
    return range(1, pages + 1)
