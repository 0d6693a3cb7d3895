"""The demo's case: a clip and two stills, staged from ORL photos that the gallery does not hold."""

from datetime import datetime
from io import BytesIO
from pathlib import Path

import av
import numpy as np
from PIL import Image

from analyst_app.base.arrays import Pixels
from analyst_app.base.private import make_private_folder, write_private
from analyst_app.base.progress import Progress
from analyst_app.evidence.reading import read_picture
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.tracks import seen_together
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.demo import CREDIT, Demo
from analyst_app.workflows.evidence import curating, exhibits
from analyst_app.workflows.evidence.search_all import search_all
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.search.query import Query
from analyst_app.workflows.search.searcher import Searcher

_DETAILS = records.Details("DEMO", "Demo user", f"No real case. It is staged from the {CREDIT}.")
_SCENE = 384, 216
_FRAMES, _RATE = 24, 6
_STEP = 3
_WALKERS = (("s5-8", range(0, 14), 20), ("s35-7", range(8, 24), 220))
"""A photo, the frames that show it, and where it starts. The first is the probe's person."""
_QUEUE = "s31-6", "stranger-s37"
_CLOCKS = {"Door": "2000-01-01 12:00:00", "Till": "2000-01-01 12:00:07"}


def open_demo_case(demo: Demo, gallery: Gallery, progress: Progress) -> Case:
    """Sorted and searched. It holds no opinion, so nothing in it could pass for a finding."""
    case = Case.open_or_create(demo.gallery.parent / "Demo case", _DETAILS)
    try:
        if not case.history.runs:
            triage(case, [_stage(demo)], progress)
            _set_clocks(case)
            if unknowns := _probes_person(case.history, demo):
                curating.merge(case, unknowns)
            search_all(case, Searcher(gallery), Query((), without_network=True), progress)
    except BaseException:
        case.close()
        raise
    return case


def _stage(demo: Demo) -> Path:
    def photo(name: str) -> Pixels:
        return read_picture(demo.probe.with_stem(name)).pixels

    walkers = [(photo(name), frames, x) for name, frames, x in _WALKERS]
    frames = [
        _scene([(it, x + _STEP * (at - own.start)) for it, own, x in walkers if at in own])
        for at in range(_FRAMES)
    ]
    queue = BytesIO()
    Image.fromarray(_scene([*zip(map(photo, _QUEUE), (60, 230), strict=True)])).save(queue, "png")
    files = {
        "Door/door.mp4": _clip(frames),
        "Till/queue.png": queue.getvalue(),
        f"Till/{demo.probe.name}": demo.probe.read_bytes(),
    }
    folder = demo.gallery.parent / "footage"
    for name, content in files.items():
        for each in (folder, (folder / name).parent):
            make_private_folder(each)
        if not (folder / name).exists():
            write_private(folder / name, content)
    return folder


def _scene(placed: list[tuple[Pixels, int]]) -> Pixels:
    pixels = np.full((*_SCENE[::-1], 3), 48, np.uint8)
    for photo, x in placed:
        pixels[52 : 52 + photo.shape[0], x : x + photo.shape[1]] = photo
    return pixels


def _clip(frames: list[Pixels]) -> bytes:
    content = BytesIO()
    with av.open(content, "w", format="mp4") as output:
        stream = output.add_stream("mpeg4", rate=_RATE, options={"qmax": "2"})
        stream.codec_context.width, stream.codec_context.height = _SCENE
        for pixels in frames:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        output.mux(stream.encode())
    return content.getvalue()


def _set_clocks(case: Case) -> None:
    for camera, start in _CLOCKS.items():
        own = [sha256 for sha256, each in case.history.exhibits.items() if each.camera == camera]
        exhibits.describe(case, own, clock_start=datetime.fromisoformat(start))


def _probes_person(history: History, demo: Demo) -> list[int]:
    """The unknowns that were staged as one person, where no network has joined them already."""
    sorting = history.sorting
    own = {
        owner: track
        for number, owner in sorting.owners.items()
        for track in [sorting.tracks[number]]
        if owner
        and (
            history.kept_files[track.origin.sha256].name == demo.probe.name
            or track.sightings[0].frame in range(_WALKERS[1][1].start)
        )
    }
    return list(own) if len(own) > 1 and not seen_together(own.values()) else []
