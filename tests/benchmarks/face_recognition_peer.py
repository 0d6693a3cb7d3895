"""The peer's side of a benchmark. It runs in the peer's own Python, and prints its time."""

import os
import statistics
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


def score():
    """Milliseconds."""
    known, times = np.random.default_rng(0).standard_normal((100_000, 128)), []
    for probe in known[:25]:
        begun = time.perf_counter()
        np.argsort(face_recognition.face_distance(known, probe))[:20]
        times.append(1000 * (time.perf_counter() - begun))
    return statistics.median(times)


if __name__ == "__main__":
    print({"enroll": enroll, "score": score}[sys.argv[1]](*sys.argv[2:]))
