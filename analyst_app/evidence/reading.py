"""One way in for a photo, a page, a zip's member, a NIST record or a video frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from analyst_app.base.errors import Refusal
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

__all__ = ["is_video", "read_picture", "read_still", "read_stills", "reread"]


class ChoiceNeeded(Refusal):
    """A file holds several of something, and the analyst has not said which is meant."""

    def __init__(self, message: str, what: str) -> None:
        super().__init__(message)
        self.what = what
        """Such as "frame" or "page", for a front end to say how it is chosen there."""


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
    first, *others = islice(read_stills(path, record, member=member, page=page), 2)
    if others:
        raise choice_among(path, [first.origin, others[0].origin], "several pictures")
    return first


def choice_among(path: Path, origins: list[Origin], held: str) -> ChoiceNeeded:
    what = "member" if len({origin.member for origin in origins}) > 1 else "page"
    places = "; ".join(origin.place for origin in origins)
    return ChoiceNeeded(f"{path} holds {held}, among them {places}. Choose one.", what)


def read_picture(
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
) -> Picture:
    """Any evidence as a picture. A place that the file does not have is refused, never ignored.

    Without `field` and `aspect`, a video's frame is shown as `Video.picture` thinks right.
    """
    if not is_video(path):
        refuse_video_places(path, frame, stream)
        return read_still(path, record, member=member, page=page)
    if member is not None or page is not None:
        raise Refusal(f"{path} is a video, so it has no {'page' if page else 'member'}s.")
    from analyst_app.evidence.video import Video

    with Video(path, progress, stream) as video:
        if frame is None and len(video) > 1:
            message = f"{path} is a video. Choose a frame from 0 to {len(video) - 1}."
            raise ChoiceNeeded(message, "frame")
        return video.picture(frame or 0, field or "auto", aspect)


def refuse_video_places(path: Path, frame: int | None, stream: int | None) -> None:
    for what, number in (("frame", frame), ("camera", stream)):
        if number is not None:
            open_file(path).close()  # A missing file has a better reason.
            raise Refusal(f"{path} is not a video, so it has no {what} {number}.")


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
