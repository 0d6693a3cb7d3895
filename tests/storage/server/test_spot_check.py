import pytest

from analyst_app.storage.gallery import Gallery
from analyst_app.storage.server.faces import spot_check
from analyst_app.workflows.gallery.templates import update_templates
from analyst_app.workflows.gallery.verify import verify_gallery
from tests.support.drawn import fill, save_photos

INSERT = "INSERT INTO templates (encoder, slot, template)"
SWAPPED = f"{INSERT} SELECT encoder, slot - 2, template FROM templates WHERE slot IN (3, 4)"


@pytest.fixture
def gallery(server, tmp_path):
    with fill(Gallery.create(server.database()), save_photos(tmp_path, 5)) as gallery:
        update_templates(gallery, calibrate=False)
        yield gallery


def test_verify_finds_templates_that_an_editor_has_made_up(server, gallery, monkeypatch):
    def problems_after(change):
        server.sql(change, editor.name, editor.user)
        return [problem.split(" is not")[0] for problem in verify_gallery(editor)]

    editor = server.member(gallery.location, "edit")
    of_photo = [f"A template of photo {number}" for number in range(5)]
    server.sql("DELETE FROM templates WHERE slot < 3", editor.name)
    assert verify_gallery(editor) == []
    assert problems_after(SWAPPED) == of_photo[2:4]
    assert f"{editor.user} stored it" in verify_gallery(editor)[0]
    shorter = f"{INSERT} SELECT encoder, 0, '[1]' FROM templates LIMIT 1"
    assert problems_after(shorter) == of_photo[1:4]

    monkeypatch.setattr(spot_check, "_AT_RANDOM", 0)
    gallery.log("search", {"candidates": "none"})
    gallery.log("search", {"candidates": [[3, 0.9], [4, 0.1]], "ranked_by": "fused"})
    stray, leader = problems_after(f"{INSERT} VALUES ('other', 9, '[1]')")
    assert "belong to no face" in stray and leader == of_photo[3]
