"""The peer's side of a benchmark. It runs in the peer's own Python, and prints its result."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from multiprocessing import Pool

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # One process a core.
BEGUN = time.perf_counter()

import face_recognition  # noqa: E402
import numpy as np  # noqa: E402


def encode(path):
    return face_recognition.face_encodings(face_recognition.load_image_file(path))


def enroll(*paths):
    """Seconds, with its import."""
    with Pool() as pool:
        pool.map(encode, paths, chunksize=8)
    return time.perf_counter() - BEGUN


def encode_frame(frame):
    return face_recognition.face_encodings(frame)


def triage(path, width, height):
    """Seconds to detect and encode five frames a second, with its import and FFmpeg's decoding."""
    shape = int(height), int(width), 3
    command = f"ffmpeg -v error -i {shlex.quote(path)} -vf fps=5 -pix_fmt rgb24 -f rawvideo -"
    with Pool() as pool, subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE) as ffmpeg:
        chunks = iter(lambda: ffmpeg.stdout.read(np.prod(shape)), b"")
        frames = (np.frombuffer(chunk, np.uint8).reshape(shape).copy() for chunk in chunks)
        list(pool.imap(encode_frame, frames))
    return time.perf_counter() - BEGUN


def score():
    """Milliseconds."""
    known, times = np.random.default_rng(0).standard_normal((100_000, 128)), []
    for probe in known[:25]:
        begun = time.perf_counter()
        np.argsort(face_recognition.face_distance(known, probe))[:20]
        times.append(1000 * (time.perf_counter() - begun))
    return statistics.median(times)


def describe(path):
    """A vector for each of the portraits in a .npy file."""
    portraits = np.load(path)
    height, width = portraits.shape[1:3]
    boxes = [(int(0.26 * height), int(0.9 * width), int(0.9 * height), int(0.1 * width))]
    return [face_recognition.face_encodings(p, boxes, 1, "large")[0].tolist() for p in portraits]


if __name__ == "__main__":
    print(
        {job.__name__: job for job in (enroll, score, triage, describe)}[sys.argv[1]](*sys.argv[2:])
    )
