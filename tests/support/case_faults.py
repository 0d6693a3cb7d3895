"""Case jobs for the processes of `gallery_faults`."""

import os
import sys
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

from PIL import Image

from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining import review
from analyst_app.workflows.case.examining.comparison import offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.restore import resume
from analyst_app.workflows.evidence import curating, exhibits, recheck
from analyst_app.workflows.export.case import export_bundle, export_report
from analyst_app.workflows.export.destination import Destination

SCAN_LOG = "analyst_app.workflows.evidence.taking_in.scan_log"


def saving(say, folder, results):
    """Record each search and a decision on it, going on from wherever an earlier run stopped."""
    gallery = SimpleNamespace(
        location=folder.with_name("gallery"),
        uid=lambda: "0" * 32,
        photos_of_file=lambda sha256: [],
        photos_of=lambda person: [],
    )
    with closing(Case.open_or_create(folder)) as case:
        for number, result in enumerate(results, 1):
            if number > len(case.history.runs):
                recording.record_search(case, result, gallery)
            say(2 * number - 1)
            if number > len(case.history.every(records.Opinion)):
                ReviewSession(number, None, False).decide(case, Outcome.NO_VIABLE_CANDIDATE)
            say(2 * number)


def working(say, folder, gallery_folder, alerting, start=0):
    """Sort, examine and recheck the case that `saving` made. `alerting` is the recheck's search."""
    with closing(Case.open(folder)) as case, Gallery.open(gallery_folder) as gallery:
        candidate, exhibit = alerting.candidates[0], next(iter(case.history.exhibits))
        judging = ReviewSession(1, candidate.person_id, False)
        steps = (
            lambda: curating.name(case, 2, "red cap"),
            lambda: curating.merge(case, [2, 3]),
            lambda: curating.split(case, [2]),
            lambda: curating.undo(case),
            lambda: exhibits.describe(case, [exhibit], camera="Till"),
            lambda: judging.look_at(case, offered_photos(candidate, gallery, case, 1)[0].show()),
            lambda: judging.note(case, FacialComponent.NOSE, finding=Finding.SIMILAR),
            lambda: judging.decide(case, Outcome.LEAD),
            lambda: review.begin_second_review(case, "Bo"),
            lambda: judging.decide(case, Outcome.EXCLUDED),
            lambda: review.end_second_review(case),
            lambda: judging.resolve(case, "Chief", Outcome.INCONCLUSIVE, "Too small"),
            lambda: _recheck(case, gallery, alerting),
            lambda: curating.dismiss(case, [2]),
        )
        for number, step in list(enumerate(steps, 1))[start:]:
            step()
            say(number)


def _recheck(case, gallery, alerting):
    with patch.multiple(
        recheck,
        current_provenance=lambda searcher: alerting.provenance,
        search_each=lambda case, searcher, unknowns, *_, **__: [(unknowns[-1], alerting)],
    ):
        assert recheck.recheck(SimpleNamespace(gallery=gallery), [case]).alerts


def triaging(say, folder, source, home):
    from analyst_app.workflows.evidence.taking_in.triage import triage

    os.environ["ANALYST_APP_HOME"] = str(home)
    with closing(Case.open_or_create(folder)) as case, patch(f"{SCAN_LOG}._SECONDS", 0):
        triage(case, [source])


def exporting(say, folder, path):
    from analyst_app.report.render import render_report
    from analyst_app.report.text_layout import fonts_loaded

    with closing(Case.open(folder)) as case, fonts_loaded():
        (export_report if path.suffix == ".pdf" else export_bundle)(
            case, Destination(path, replace=True), render_report
        )
    say("exported")


def as_a_reader(say, folder, pdf):
    """Open and print a case that cannot be written, then try to add to it."""
    from analyst_app.report.render import render_report
    from analyst_app.report.text_layout import fonts_loaded
    from analyst_app.workflows.verify import verify

    import_module("filelock")  # The other account may not be able to import what loads on use.
    import_module("urllib.request")
    Image.init()
    with fonts_loaded():
        if sys.platform != "win32" and os.geteuid() == 0:  # Root ignores permissions.
            os.seteuid(65534)
        os.environ["ANALYST_APP_HOME"] = str(pdf.with_name("home"))
        with closing(Case.open(folder)) as case:
            say((resume(case).number, verify(folder).problems))
            say(export_report(case, Destination(pdf), render_report)[-1])
            recording.add_note(case, "Late")
