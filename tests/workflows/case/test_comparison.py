from contextlib import closing

import numpy as np

from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.examining.comparison import offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.case.restore import restore
from analyst_app.workflows.gallery.people import split_person
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from tests.support import drawn
from tests.support.stills import encoded, nist_file


def two_pictures(tmp_path):
    faces, path = [drawn.draw(0), drawn.draw(1)], tmp_path / "booking.an2"
    images = [{3: "FACE", 11: "PNG", 999: encoded(pixels, "PNG")} for pixels, _ in faces]
    path.write_bytes(nist_file({18: "DOE,JO"}, images))
    entries = [ListedPhoto(path, "Jo", marks, record=n) for n, (_, marks) in enumerate(faces, 1)]
    return faces, entries


def test_of_a_nist_files_pictures_the_one_that_was_ranked_is_shown(tmp_path):
    faces, entries = two_pictures(tmp_path)
    with drawn.fill(Gallery.create(tmp_path / "gallery"), entries) as gallery:
        query = Query((ProbeView(entries[1].read(), entries[1].landmarks),))
        (candidate,) = Searcher(gallery).search(query).candidates
        for still_open in (gallery, None):
            first = offered_photos(candidate, still_open, None, None)[0]
            assert np.array_equal(first.show().pixels, faces[1][0])


def test_a_case_tells_the_pictures_of_one_nist_file_apart(tmp_path):
    faces, entries = two_pictures(tmp_path)
    gallery = drawn.fill(Gallery.create(tmp_path / "gallery"), entries)
    with gallery, closing(Case.create(tmp_path / "case")) as case:
        query = Query((ProbeView(entries[1].read(), entries[1].landmarks),))
        record_search(case, Searcher(gallery).search(query), gallery)
        (candidate,) = restore(case, 1).candidates
        session = ReviewSession(1, candidate.person_id, False)
        for offered in reversed(offered_photos(candidate, gallery, case, 1)):
            session.look_at(case, offered.show())
        session.decide(case, Outcome.LEAD, "A scar")
        first = offered_photos(candidate, None, case, 1)[0]
        assert np.array_equal(first.show().pixels, faces[1][0])

        split_person(gallery, [candidate.photo_id])
        record_search(case, Searcher(gallery).search(query), gallery)
        assert not case.history.review(2, candidate.person_id).judged
