"""Which of a file's pictures is meant, when it has several pages, members or cameras."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from analyst_app.base.errors import ChoiceNeeded, Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.contents import parts
from analyst_app.evidence.lists.folders import walk
from analyst_app.evidence.picture import Picture
from analyst_app.evidence.reading import choice_among, read_pictures, read_stills
from analyst_app.workflows.locate import Locator
from analyst_app.workflows.search.candidates import MAX_VIEWS

_GLANCED_AT = 20
"""Pictures in which to look for a face, before the analyst is simply shown the first."""


def picture_with_face(pictures: Iterator[Picture], progress: Progress = silent) -> Picture:
    """A file's only picture, or else the only one with a face. Several may be several people."""
    first, *others = islice(pictures, 2)
    if not others:
        return first
    found = list(islice(_with_faces(chain([first], others, pictures), progress), 2))
    if len(found) == 1:
        return found[0]
    if found:
        raise choice_among([each.origin for each in found], "several pictures with a face")
    held = "several pictures, in which no face was found"
    raise choice_among([first.origin, others[0].origin], held)


def pictures_to_open(paths: list[Path], progress: Progress = silent) -> list[Picture]:
    """For the window, which offers the other pictures of a file that is opened on its own."""
    if len(paths) == 1:
        pictures = read_stills(paths[0])
        first, *others = islice(pictures, 2)
        glanced = islice(chain([first], others, pictures), _GLANCED_AT if others else 0)
        return [next(_with_faces(glanced, progress), first)]
    try:
        return [
            picture_with_face(read_pictures(path), progress)
            for path in tracked(paths, "", progress)
        ]
    except ChoiceNeeded as unsettled:
        raise Refusal(f"{unsettled} To do so, open it on its own.") from unsettled


def holds_several(path: Path) -> bool:
    return len(list(islice(parts(path), 2))) > 1


def views_in(paths: list[Path], progress: Progress = silent) -> list[Picture]:
    """Several files, folders or one zip, all of which the analyst says show one person."""
    files = [file for path in paths for file in (walk(path, progress) if path.is_dir() else [path])]
    if not files:
        raise Refusal(f"{paths[0]} holds no file.")
    packed = [] if files[1:] else list(islice(read_stills(files[0]), MAX_VIEWS + 1))
    if len(packed or files) > MAX_VIEWS:
        raise Refusal(f"A search pools at most {MAX_VIEWS} views. Add these as evidence to sort.")
    return packed or pictures_to_open(files, progress)


def _with_faces(pictures: Iterator[Picture], progress: Progress) -> Iterator[Picture]:
    locator = Locator.load()
    return (picture for picture in pictures if locator.find(picture.pixels, progress))
