"""One way in for a photo, a video frame or a NIST record, told apart by content."""

import re
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import open_file
from analyst_app.evidence.nist import is_nist, read_nist_face
from analyst_app.evidence.photos import photo_format, photo_from
from analyst_app.evidence.picture import Field, Origin, Picture

_HEAD = 512
_VIDEO = re.compile(
    rb"....(ftyp|moov|mdat|wide|free|skip)|RIFF....AVI |\x1aE\xdf\xa3"  # MP4 and MOV, AVI, MKV
    rb"|\0{2,}\x01|(.{4})?G.{187}(.{4})?G"  # MPEG-PS and raw streams, MPEG-TS
    rb"|0&\xb2u|FLV\x01|IMKH|DHAV|DAHUA",  # ASF, FLV, Hikvision and Dahua recorders
    re.DOTALL,
)
_HEADLESS = (".h264", ".264", ".h265", ".265", ".hevc", ".mpg", ".mpeg", ".ps", ".ts", ".dav")
"""These may be recovered from a disk starting at any byte, so only the name gives them away."""


def is_video(path: Path) -> bool:
    """False too for a file that cannot be opened: reading it will say why."""
    try:
        with open_file(path) as file:
            return _announces_video(file.read(_HEAD), path)
    except Refusal:
        return False


def read_still(path: Path, record: int | None = None, as_stored: bool = False) -> Picture:
    """A photo, or a face image of a NIST file. `as_stored` ignores the latter's pixel aspect."""
    with open_file(path) as file:
        head = file.peek(_HEAD)[:_HEAD]
        if is_nist(head):
            return read_nist_face(path, record, as_stored)
        if _announces_video(head, path):
            raise Refusal(f"{path} is a video, not a photo.")
        return photo_from(file, path)


def read_picture(
    path: Path,
    frame: int | None = None,
    *,
    field: Field | None = None,
    aspect: float | None = None,
    record: int | None = None,
    progress: Progress = silent,
) -> Picture:
    """Any evidence as a picture. `frame`, `field` and `aspect` apply only to a video.

    Without `field`, an interlaced video gives its top field.
    """
    if not is_video(path):
        return read_still(path, record)
    from analyst_app.evidence.video import Video

    with Video(path, progress) as video:
        if frame is None and len(video) > 1:
            raise Refusal(
                f"{path} is a video. Choose a frame from 0 to {len(video) - 1} with --frame."
            )
        return video.picture(frame or 0, field or video.default_field, aspect)


def reread(origin: Origin, path: Path | None = None, progress: Progress = silent) -> Picture:
    """The same pixels again, from the original or from its copy at `path`."""
    path = path or origin.path
    if path is None:
        raise Refusal("The picture was pasted, so there is no file to read it from.")
    if origin.frame is None:
        picture = read_still(path, origin.record, as_stored=origin.aspect is None)
    else:
        from analyst_app.evidence.video import Video

        with Video(path, progress) as video:
            picture = video.picture(origin.frame, origin.field, origin.aspect)
    if picture.origin.sha256 != origin.sha256:
        raise Refusal(f"{path} has changed since it was recorded: its SHA-256 is different.")
    return picture


def _announces_video(head: bytes, path: Path) -> bool:
    if photo_format(head):
        return False
    # Any text may have a G in the right places, but no list has a zero byte there too.
    return path.suffix.lower() in _HEADLESS or (b"\0" in head and bool(_VIDEO.match(head)))
