"""A gallery as an office keeps one: with details, blanks and a pair of namesakes."""

from dataclasses import replace

from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.templates import update_templates
from tests.support import drawn
from tests.support.onnx_files import install_untried, pooling_network

PEOPLE = 36
NAMESAKES = (2, 3)


def details_of(person):
    """32 are male or have no sex on record, which is just enough for a by-chance figure."""
    sex = {"Sex": "female" if person % 9 == 4 else "male"} if person != 7 else {}
    return sex | {"Born": f"{1950 + person}-03-01"}


def office_gallery(folder):
    """Its folder."""
    entries = [
        replace(
            entry, subject="Jo Smith" if n in NAMESAKES else entry.subject, details=details_of(n)
        )
        for n, entry in enumerate(drawn.save_photos(folder / "photos", PEOPLE))
    ]
    with drawn.fill(Gallery.create(folder / "office"), entries) as gallery:
        update_templates(gallery)
    return gallery.folder


def made_with_a_network(folder, monkeypatch):
    """The folder of a gallery whose network is in another home than the present one."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("ANALYST_APP_HOME", str(folder / "other-home"))
        install_untried("tiny.onnx", pooling_network(), "imagenet")
        with drawn.build_gallery(folder / "made", 4) as gallery:
            update_templates(gallery)
    return gallery.folder
