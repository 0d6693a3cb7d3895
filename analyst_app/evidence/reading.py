"""One way in for a photo, a page, a zip's member, a NIST record or a video frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from analyst_app.base.errors import ChoiceNeeded, Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.contents import (
    PackedVideo,
    Part,
    Still,
    Unreadable,
    decoded,
    nothing_usable,
    parts,
)
from analyst_app.evidence.files import HEAD, open_file
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.nist import is_nist, read_nist_face
from analyst_app.evidence.picture import REVISION, Field, Origin, Picture


def read_stills(
    path: Path, record: int | None = None, *, member: str | None = None, page: int | None = None
) -> Iterator[Picture]:
    """The still pictures at that place in a file, or in all of it. There is at least one.

    A NIST file is about one person, so by default it gives only its frontal image.
    """
    if is_video(path):
        raise Refusal(f"{path} is a video, not a photo.")
    if member is None and page is None and _is_nist(path):
        yield read_nist_face(path, record)
    else:
        yield from _pictures(path, record, member, page, REVISION)


def read_still(
    path: Path, record: int | None = None, *, member: str | None = None, page: int | None = None
) -> Picture:
    """The one still picture at that place in a file."""
    return only_picture(read_stills(path, record, member=member, page=page))


def still_places(path: Path, progress: Progress = silent) -> list[Origin]:
    """Where a file's still pictures are. None is decoded, so a page may yet hold only text."""
    places = []
    for part in parts(path):
        progress("", 0, 0)
        if isinstance(part, Still):
            places.append(part.origin)
    return places


def read_pictures(
    path: Path,
    frame: int | None = None,
    *,
    field: Field | None = None,
    aspect: float | None = None,
    stream: int | None = None,
    record: int | None = None,
    member: str | None = None,
    page: int | None = None,
    progress: Progress = silent,
) -> Iterator[Picture]:
    """The pictures at that place in any evidence: of each page, member or camera left unsaid.

    There is at least one. A place that the file does not have is refused, never ignored. Without
    `field` and `aspect`, a frame is shown as `Video.picture` thinks right.
    """
    if not is_video(path):
        for what, number in (("frame", frame), ("camera", stream)):
            if number is not None:
                open_file(path).close()  # A missing file has a better reason.
                raise Refusal(f"{path} is not a video, so it has no {what} {number}.")
        yield from read_stills(path, record, member=member, page=page)
        return
    if member is not None or page is not None:
        raise Refusal(f"{path} is a video, so it has no {'page' if page else 'member'}s.")
    from analyst_app.evidence.video import Video, streams_of

    cameras, faults = streams_of(path) if stream is None else [stream], []
    for camera in cameras:
        try:
            with Video(path, progress, camera) as video:
                if frame is None and len(video) > 1:
                    message = f"{path} is a video. Choose a frame from 0 to {len(video) - 1}."
                    raise ChoiceNeeded(message, "frame")
                picture = video.picture(frame or 0, field or "auto", aspect)
        except Refusal as refusal:  # One camera may be shorter than the others.
            faults.append(refusal)
        else:
            yield picture
    if len(faults) == len(cameras):
        raise faults[0]


def read_picture(path: Path, frame: int | None = None, **place: Any) -> Picture:
    """As `read_pictures`, where there must be only one."""
    return only_picture(read_pictures(path, frame, **place))


def choice_among(origins: list[Origin], held: str) -> ChoiceNeeded:
    """`origins` are two of a file's pictures, and `held` says what it has several of."""
    one, other = origins
    if one.frame is not None:
        way, places = "stream", [f"camera {each.stream or 1}" for each in origins]
    else:
        way = "page" if one.member == other.member else "member"
        places = [each.place for each in origins]
    return ChoiceNeeded(
        f"{one.path} holds {held}, such as {' and '.join(places)}. Choose one.", way
    )


def only_picture(pictures: Iterator[Picture]) -> Picture:
    first, *others = islice(pictures, 2)
    if others:
        raise choice_among([first.origin, others[0].origin], "several pictures")
    return first


def reread(origin: Origin, path: Path | None = None, progress: Progress = silent) -> Picture:
    """The same pixels again, from the original or from its copy at `path`."""
    path = path or origin.path
    if path is None:
        raise Refusal("The picture was pasted, so there is no file to read it from.")
    if origin.frame is not None:
        from analyst_app.evidence.video import Video

        with Video(path, progress, origin.stream, origin.revision) as video:
            picture = video.picture(origin.frame, origin.field, origin.aspect)
    elif origin.member is None and _is_nist(path):
        picture = read_nist_face(path, origin.record, as_stored=origin.aspect is None)
    else:
        picture = next(_pictures(path, origin.record, origin.member, origin.page, origin.revision))
    if picture.origin.sha256 != origin.sha256:
        raise Refusal(f"{path} has changed since it was recorded: its SHA-256 is different.")
    return Picture(picture.pixels, replace(origin, path=picture.origin.path))


def _pictures(
    path: Path, record: int | None, member: str | None, page: int | None, revision: int
) -> Iterator[Picture]:
    def is_wanted(part: Part) -> bool:
        if not isinstance(part, Still):
            return True
        at = part.origin
        in_place = page in (None, at.page or 1) and record in (None, at.record or record)
        return in_place and member in (None, at.member)

    faults, found = [], False
    for item in decoded(filter(is_wanted, parts(path, member, revision))):
        if isinstance(item, Picture):
            found = True
            yield item
        elif isinstance(item, PackedVideo):
            reason = f"{path}, {item.member} is a video. Unpack it, or add the zip to a case."
            faults.append(Unreadable(item.member, reason))
        else:
            faults.append(item)
    place = Origin(path, "", member=member, page=page).place
    if not found and place and not faults:
        raise Refusal(f"{path} has no picture at {place}.")
    if not found:
        raise nothing_usable(path, faults)


def _is_nist(path: Path) -> bool:
    with open_file(path) as file:
        return is_nist(file.read(HEAD))
