"""Measure the product beside its peers, on the same cores. Linux only; needs ../shared.

With no part named, every speed part runs except `million`, which takes 25 GB of disk.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import (
    accuracy,
    casework,
    constants,
    duplicates,
    gallery,
    locating,
    pairs,
    peers,
    searching,
    server,
    triage,
    video,
    window,
    wrong_person,
)

SPEED = (
    *(peers.enroll, peers.pca, peers.scoring, searching.search, gallery.gallery),
    *(window.launch, window.gaps, window.wall, accuracy.evaluation, video.video, casework.casework),
    *(duplicates.duplicates, triage.triage),
)
OTHERS = (
    server.server,
    *(searching.million, locating.eyes, locating.automatic, duplicates.planted),
    *(accuracy.classical, accuracy.network, accuracy.cameras, accuracy.frames, accuracy.shortlist),
    *(wrong_person.real, wrong_person.false_leads, wrong_person.other_networks, wrong_person.pose),
    *(wrong_person.small_galleries, wrong_person.aliases, wrong_person.views, constants.constants),
    *(pairs.pair_scores_alone, pairs.stranger_chance),
    *(wrong_person.named_strangers, wrong_person.bad_light),
    *(
        wrong_person.recurring,
        wrong_person.sampled,
        triage.unknowns,
        triage.grouping,
        triage.worse_doorways,
    ),
)


def main():
    parts = {part.__name__: part for part in (*SPEED, *OTHERS)}
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Any of: {', '.join(parts)}.")
    parser.add_argument("--peer-python", help="A Python that has face_recognition.")
    parser.add_argument("--folder", type=Path, help="Keeps the large galleries for the next run.")
    parser.add_argument("--photos", type=int, default=5000, help="How many `enroll` enrols.")
    parser.add_argument("--faces", type=int, default=100_000, help="The gallery of `search`.")
    parser.add_argument(
        "--clock",
        default="perf_counter",
        choices=("perf_counter", "process_time", "thread_time"),
        help="For `wall`. On a busy machine, CPU time leaves out other programs.",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    chosen = [parts[name] for name in options.parts] or SPEED
    with_peer = {peers.enroll, peers.scoring, triage.triage, wrong_person.recurring} & set(chosen)
    if with_peer and not options.peer_python:
        parser.error(f"{', '.join(part.__name__ for part in with_peer)}: give --peer-python")
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        options.folder = options.folder or Path(scratch)
        options.folder.mkdir(parents=True, exist_ok=True)
        for part in chosen:
            print(f"\n== {part.__name__}")
            part(options)


if __name__ == "__main__":
    main()
