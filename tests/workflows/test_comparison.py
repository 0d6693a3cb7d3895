import numpy as np

from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.comparison import offered_photos
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from tests.support import drawn
from tests.support.stills import encoded, nist_file


def test_of_a_nist_files_pictures_the_one_that_was_ranked_is_shown(tmp_path):
    faces, path = [drawn.draw(0), drawn.draw(1)], tmp_path / "booking.an2"
    images = [{3: "FACE", 11: "PNG", 999: encoded(pixels, "PNG")} for pixels, _ in faces]
    path.write_bytes(nist_file({18: "DOE,JO"}, images))
    entries = [ListedPhoto(path, "Jo", marks, record=n) for n, (_, marks) in enumerate(faces, 1)]
    with drawn.fill(Gallery.create(tmp_path / "gallery"), entries) as gallery:
        query = Query((ProbeView(entries[1].read(), entries[1].landmarks),))
        (candidate,) = Searcher(gallery).search(query).candidates
        for still_open in (gallery, None):
            first = offered_photos(candidate, still_open, None, None)[0]
            assert np.array_equal(first.show().pixels, faces[1][0])
