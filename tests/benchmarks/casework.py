"""Time `verify` and `report` on a case of a usual size and on one ten times as large.

    python -m tests.benchmarks.casework

Each probe is a drawn face, searched four times with its eyes nudged and reviewed. Linux only.
"""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from analyst_app.storage.case import Case
from analyst_app.workflows.casework import record_search
from tests.support.cases import probe_view, review_first_candidate, search
from tests.support.drawn import build_gallery

NUDGES = 4
# From a small process of its own, because a child's peak memory starts at its parent's.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def build(folder, gallery, probes):
    with closing(Case.create(folder / f"case-{probes}", "1", "Examiner", "Timing")) as case:
        for probe in range(probes):
            for nudge in range(NUDGES):
                result = search(gallery, probe_view(folder, probe, 7, nudge / 2))
                number = record_search(case, result, gallery)
            review_first_candidate(case, gallery, result, number)
        return case.folder


def cost(*arguments):
    """CPU seconds and peak megabytes of one command, start-up included."""
    call = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "analyst_app", *arguments]
    return tuple(map(float, subprocess.check_output(call).split()))


def main():
    with tempfile.TemporaryDirectory() as place, build_gallery(Path(place), people=60) as gallery:
        folder, costs = Path(place), {}
        for probes in (5, 50):
            case, pdf, bundle = build(folder, gallery, probes), folder / "r.pdf", folder / "b.zip"
            jobs = {
                "verify": ("verify", case),
                "report": ("report", case, "-o", pdf),
                "bundle": ("report", case, "-o", bundle),
                "verify the bundle": ("verify", bundle),
            }
            for name, arguments in jobs.items():
                costs.setdefault(name, []).append(cost(*arguments))
    print(f"{'':18}{'20 searches':>18}{'200 searches':>18}{'ratio':>14}")
    for name, (small, large) in costs.items():
        figures = "".join(f"{seconds:8.2f} s {peak:4.0f} MB" for seconds, peak in (small, large))
        print(f"{name:18}{figures}{large[0] / small[0]:7.1f}×{large[1] / small[1]:5.1f}×")


if __name__ == "__main__":
    main()
