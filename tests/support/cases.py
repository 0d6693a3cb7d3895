"""Cases made from drawn faces."""

import sqlite3
from contextlib import closing

from analyst_app.storage.case import Case
from analyst_app.storage.case.records import Mark
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining.comparison import Shown, offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from tests.support.drawn import save_photo

BY_HAND = dict.fromkeys(("right_eye", "left_eye", "mouth"), "analyst")


def probe_view(folder, person=2, photo=7, nudge=0.0):
    entry = save_photo(folder / "probes", person, photo)
    return ProbeView(entry.read(), entry.landmarks.moved(1, (nudge, 0)), BY_HAND)


def search(gallery, *views, **options):
    """By a quick method, unless told otherwise."""
    options = {"methods": ("pixels", "pca"), "rank_by": "pixels", **options}
    return Searcher(gallery).search(Query(views, **options))


def review_first_candidate(case, gallery, result, number, blind=False, outcome=Outcome.LEAD):
    """Look at the photo, note the nose with a mark on each side, and decide."""
    candidate = result.candidates[0]
    judging = ReviewSession(number, candidate.person_id, blind)
    photo = offered_photos(candidate, gallery, case, number)[0].show()
    judging.look_at(case, photo)
    judging.note(case, FacialComponent.NOSE, finding=Finding.SIMILAR, note="Broad, with a low tip")
    for shown in (Shown.of_probe(result.query.views[0]), photo):
        (x, y), size = shown.landmarks.eye_centre, shown.landmarks.size
        judging.toggle_mark(case, FacialComponent.NOSE, Mark(shown.key, (x, y + 0.6 * size)))
    judging.decide(case, outcome, "Nothing differs")
    return judging


def build_case(folder, gallery, result):
    """An open case in folder/case, with one search and one reviewed candidate."""
    case = Case.create(folder / "case", "2027/014", "A. Examiner", "Warrant 88")
    review_first_candidate(case, gallery, result, recording.record_search(case, result, gallery))
    return case


def tamper(folder, *statements):
    with closing(sqlite3.connect(folder / "case.db")) as db:
        for statement in statements:
            db.execute(statement)
        db.commit()


def overwrite(path, content):
    path.chmod(0o600)
    path.write_bytes(content)
