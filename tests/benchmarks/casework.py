"""`verify` and `report` on a case of 20 searches, and on one of 200.

Each probe is a drawn face, searched four times with its eyes nudged, and reviewed.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from analyst_app.storage.case import Case
from analyst_app.workflows.case.recording import record_search
from tests.benchmarks.measuring import command_cost, growth, home
from tests.support.cases import probe_view, review_first_candidate, search
from tests.support.drawn import build_gallery

NUDGES = 4


def build(folder, gallery, probes):
    with closing(Case.create(folder / f"case-{probes}", "1", "Examiner", "Timing")) as case:
        for probe in range(probes):
            for nudge in range(NUDGES):
                result = search(gallery, probe_view(folder, probe, 7, nudge / 2))
                number = record_search(case, result, gallery)
            review_first_candidate(case, gallery, result, number)
        return case.folder


def casework(options):
    with (
        home(options.folder, False),
        tempfile.TemporaryDirectory() as place,
        build_gallery(Path(place), people=60) as gallery,
    ):
        folder, costs = Path(place), {}
        for probes in (5, 50):
            case, pdf, bundle = build(folder, gallery, probes), folder / "r.pdf", folder / "b.zip"
            jobs = {
                "verify": ("verify", case),
                "report": ("report", case, "--force", "-o", pdf),
                "bundle": ("report", case, "--force", "-o", bundle),
                "verify the bundle": ("verify", bundle),
            }
            for name, arguments in jobs.items():
                costs.setdefault(name, []).append(command_cost(*arguments))
    for name, (usual, tenfold) in costs.items():
        growth(name, usual, tenfold)
