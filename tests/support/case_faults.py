"""Case jobs for the processes of `gallery_faults`."""

import os
import sys
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

from PIL import Image

from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.restore import resume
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
