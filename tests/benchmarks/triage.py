"""Triage through the whole command, and grouping alone. Footage is kept in `--folder`."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from analyst_app.base.arrays import unit
from analyst_app.faces.tracking.track import Sighting, quality_of
from analyst_app.recognition.grouping import TrackSummary, group
from analyst_app.workflows.evidence.scanning import Scanner
from tests.benchmarks.measuring import (
    STAND_IN,
    command_cost,
    compare,
    growth,
    home,
    loaded,
    timed,
)
from tests.benchmarks.peers import face_recognition
from tests.support.footage import write_video
from tests.support.triage import DOORWAY, dimmed, doorway_boxes, judged, mixed_folder

_RUNS = 3
_HD, _EMPTY_SECONDS = (1920, 1080), 4
_ENCODINGS = {"with B-frames": "3", "with none": "0"}


def triage(options):
    """The speeds."""
    peer = face_recognition(options, "triage", DOORWAY, "800", "600")
    with home(options.folder, True, STAND_IN):
        compare("The doorway, with the stand-in", _cost(DOORWAY)[0], peer, "no floor", "s")
    with home(options.folder, True):
        usual = _cost(DOORWAY, _RUNS)
        compare("The doorway", usual[0], peer, "floor 3x", "s")
        for name, b_frames in _ENCODINGS.items():
            path = _quiet_footage(options.folder, b_frames)
            command = ["ffmpeg", "-nostdin", "-v", "error", "-i", path, "-f", "null", "-"]
            decoding = timed(lambda command=command: subprocess.run(command, check=True)) / 1000
            compare(f"Mostly empty 1080p {name}", _cost(path)[0], decoding, "floor 0.67x", "s")
        tenfold = _joined(options.folder / "doorway-10.mp4", [DOORWAY] * 10)
        growth("The doorway", usual, _cost(tenfold))


def unknowns(options):
    """Who ends up with whom."""
    for networks in (True, False):
        with home(options.folder, networks):
            outcome = judged(_triaged(DOORWAY), doorway_boxes())
            print(f"The doorway, {'with' if networks else 'without'} networks: {outcome}")
    with home(options.folder, True):
        for seed in range(10):
            folder = options.folder / f"mixed-{seed}"
            boxes = mixed_folder(folder, seed)
            print(f"Mixed folder {seed}: {judged(_triaged(folder), boxes)}")


def worse_doorways(options):
    """The same of the doorway at fewer frames a second, at night and in haze."""
    kinds = {f"{30 // step} frames a second": (step, None) for step in (3, 6, 15)}
    for name, (step, black) in (kinds | {"night": (1, 0), "haze": (1, 150)}).items():
        rng, path = np.random.default_rng(0), options.folder / DOORWAY.name
        with av.open(DOORWAY) as source:
            frames = (
                it.to_ndarray(format="rgb24") for it in islice(source.decode(), 0, None, step)
            )
            changed = (it if black is None else dimmed(it, black, rng) for it in frames)
            write_video(path, changed, rate=30 // step, crf="20")
        kept = {(file, n // step): it for (file, n), it in doorway_boxes().items() if not n % step}
        for networks in (True, False):
            with home(options.folder, networks):
                outcome = judged(_triaged(path), defaultdict(list, kept))
            print(f"{name}, {'with' if networks else 'without'} networks: {outcome}")


def grouping(options):
    """Strangers who are joined, as a case grows, and the cost of 10,000 tracks."""
    with home(options.folder, True):
        scanner = Scanner.load()
        tracks = _stills(scanner, [each.face for each in loaded("lfw_gallery_1000")])
        for size in (10, 100, 1000):
            cases = [tracks[start : start + size] for start in range(0, len(tracks), size)]
            joins = sum(len(case) - len({*_grouped(case, scanner)}) for case in cases)
            print(f"{len(cases)} cases of {size} strangers: {joins} false joins in all")
        rng = np.random.default_rng(0)
        many = [
            TrackSummary(_jittered(it.template, rng), it.quality, (n, it.scene), it.first, it.last)
            for n in range(10)
            for it in tracks
        ]
        begun, groups = time.perf_counter(), _grouped(many, scanner)
        seconds = time.perf_counter() - begun
        tracemalloc.start()
        _grouped(many, scanner)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"{len(many):,} tracks: {len({*groups}):,} groups, {seconds:.1f} s, {peak:.0f} MB")


def _stills(scanner, faces):
    return [
        TrackSummary(scanner.template([face]), quality_of(face), number, seen, seen)
        for number, face in enumerate(faces)
        for seen in [Sighting(None, face.landmarks)]
    ]


def _jittered(template, rng):
    return unit(template + 0.5 * unit(rng.standard_normal(len(template))))


def _grouped(tracks, scanner):
    return group(tracks, [None] * len(tracks), scanner.scale)


def _triaged(source):
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "analyst_app",
            "triage",
            f"{folder}/case",
            source,
            "--json",
        ]
        return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["unknowns"]


def _cost(source, runs=1):
    """Median seconds and megabytes, each run into a new case."""
    with tempfile.TemporaryDirectory() as folder:
        costs = [command_cost("triage", f"{folder}/{n}", source, "--json") for n in range(runs)]
    return tuple(map(statistics.median, zip(*costs, strict=True)))


def _quiet_footage(folder, b_frames):
    """Ten minutes of the empty doorway, enlarged and noisy. Its crowd passes twice."""
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 2, (_HD[1] + 64, _HD[0] + 64, 3)).round().astype(np.int16)

    def filmed(picture):
        x, y = rng.integers(64, size=2)
        large = cv2.resize(picture[75:525], _HD)
        return cv2.add(large, noise[y : y + _HD[1], x : x + _HD[0]], dtype=cv2.CV_8U)

    empty, busy = (folder / f"{name}-{b_frames}.mp4" for name in ("empty", "busy"))
    if not busy.exists():
        with av.open(DOORWAY) as source:
            pictures = (frame.to_ndarray(format="rgb24") for frame in source.decode(video=0))
            first, encoding = next(pictures), {"bf": b_frames, "g": "50", "crf": "23"}
            write_video(empty, map(filmed, [first] * 25 * _EMPTY_SECONDS), **encoding)
            write_video(busy, map(filmed, islice(pictures, 375)), **encoding)
    half = [empty] * 36 + [busy] + [empty] * 35
    return _joined(folder / f"quiet-{b_frames}.mp4", [*half, empty, *half])


def _joined(path, parts):
    if not path.exists():
        listing = path.with_suffix(".txt")
        listing.write_text("".join(f"file '{Path(part).absolute()}'\n" for part in parts))
        source = ["-f", "concat", "-safe", "0", "-i", listing]
        subprocess.run(
            ["ffmpeg", "-nostdin", "-v", "error", *source, "-c", "copy", path], check=True
        )
    return path
