"""What kind of evidence a file is, by its first bytes."""

import re
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import HEAD, open_file
from analyst_app.evidence.formats import jpeg
from analyst_app.evidence.formats.archive import is_zip
from analyst_app.evidence.nist import is_nist
from analyst_app.evidence.photos import QUICK_BYTES, photo_format

_VIDEO = re.compile(
    rb"....(ftyp|moov|mdat|wide|free|skip)|RIFF....AVI |\x1aE\xdf\xa3"  # MP4 and MOV, AVI, MKV
    rb"|\0{2,}\x01|(.{4})?G.{187}(.{4})?G"  # MPEG-PS and raw streams, MPEG-TS
    rb"|0&\xb2u|FLV\x01|IMKH|DHAV|DAHUA|HXV[ST]",  # ASF, FLV, Hikvision, Dahua and IP cameras
    re.DOTALL,
)
_SAVED_WEB_STREAM = re.compile(rb"\s*--.{1,200}?content-type: *image/jpeg", re.DOTALL | re.I)
_HEADLESS = (".h264", ".264", ".h265", ".265", ".hevc", ".mpg", ".mpeg", ".ps", ".ts", ".dav")
"""These may be recovered from a disk starting at any byte, so only the name gives them away."""
_MOTION_JPEG = (".mjpeg", ".mjpg")


def is_video(path: Path) -> bool:
    """False too for a file that cannot be opened: reading it will say why."""
    try:
        with open_file(path) as file:
            head = file.read(HEAD)
            if head.startswith(jpeg.START):
                return jpeg.is_motion_jpeg(head + file.read(QUICK_BYTES))
            return announces_video(head, path.name)
    except Refusal:
        return False


def announces_video(head: bytes, name: str) -> bool:
    if is_still(head) or is_zip(head):
        return False
    if is_bare_jpegs(head, name) or name.lower().endswith(_HEADLESS):
        return True
    # Any text may have a G in the right places, but no list has a zero byte there too.
    return b"\0" in head and bool(_VIDEO.match(head))


def is_bare_jpegs(head: bytes, name: str) -> bool:
    """Of a video: whether it is one JPEG after another, in no container."""
    if head.startswith(jpeg.START) or _SAVED_WEB_STREAM.match(head):
        return True
    return name.lower().endswith(_MOTION_JPEG) and not _VIDEO.match(head)


def is_still(head: bytes) -> bool:
    return bool(photo_format(head)) or is_nist(head) or is_pdf(head)


def is_pdf(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf\0\t\r\n ").startswith(b"%PDF-")
