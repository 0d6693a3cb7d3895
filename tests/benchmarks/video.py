"""Time opening, seeking and scanning a video of a usual length, and one ten times as long.

The clip is 1280 x 720 H.264 at 25 frames a second, in which two sample faces cross a textured
wall. Faces are found with YuNet.
"""

import multiprocessing
import random
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import av
import cv2
import numpy as np

from analyst_app.workflows.tracks import find_tracks, open_video
from tests.benchmarks.measuring import home
from tests.support.footage import scene, write_video
from tests.support.sample import sample_entry

SIZE, LOOP_SECONDS, SEEKS = (1280, 720), 4, 20


def write_loop(path):
    wall = cv2.resize(np.random.default_rng(0).integers(0, 256, (45, 80, 3), np.uint8), SIZE)
    one, other = (sample_entry(person).read().pixels for person in (0, 3))
    frames = (
        cv2.add(scene((one, 100 + 9 * n, 200), (other, 1100 - 7 * n, 380), size=SIZE), wall // 8)
        for n in range(25 * LOOP_SECONDS)
    )
    write_video(path, frames, g="50", crf="23")


def repeat(loop, path, seconds):
    with av.open(str(path), "w") as output:
        stream = None
        for start in range(0, seconds, LOOP_SECONDS):
            with av.open(str(loop)) as source:
                stream = stream or output.add_stream_from_template(source.streams.video[0])
                for packet in filter(lambda packet: packet.size, source.demux()):
                    shift = int(start / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = stream
                    output.mux(packet)


def measure(path):
    started = time.perf_counter()
    with open_video(path) as clip:
        opened = time.perf_counter()
        for frame in random.Random(0).sample(range(len(clip)), SEEKS):
            clip.picture(frame)
    sought = time.perf_counter()
    scan = find_tracks(path)
    return (
        f"open {opened - started:.2f} s, jump {1000 * (sought - opened) / SEEKS:.0f} ms, "
        f"scan {time.perf_counter() - sought:.1f} s, {len(scan.tracks)} tracks, "
        f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )


def video(options):
    fresh = {"mp_context": multiprocessing.get_context("spawn"), "max_tasks_per_child": 1}
    with (
        home(options.folder, True),
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, **fresh) as pool,
    ):
        loop = Path(folder) / "loop.mp4"
        pool.submit(write_loop, loop).result()
        for seconds in (20, 200):
            path = Path(folder) / f"{seconds}.mp4"
            repeat(loop, path, seconds)
            print(f"{seconds} s of video: {pool.submit(measure, path).result()}")
