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


def custody_sheet(path, people, photo_title="Image"):
    """Under the office's own titles: two photos of each person, who all have one name."""
    rows = (
        f"{entry.path.relative_to(path.parent).as_posix()},Jo Smith,N{number // 2},"
        + ",".join(map(str, (*entry.landmarks.right_eye, *entry.landmarks.left_eye)))
        for number, entry in enumerate(drawn.save_photos(path.parent / "photos", people, (0, 1)))
    )
    eyes = "right_eye_x,right_eye_y,left_eye_x,left_eye_y"
    path.write_text("\n".join((f"{photo_title},Full name,Person no.,{eyes}", *rows)))
    return path


def made_with_a_network(folder, monkeypatch):
    """The folder of a gallery whose network is in another home than the present one."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("ANALYST_APP_HOME", str(folder / "other-home"))
        install_untried("tiny.onnx", pooling_network(), "imagenet")
        with drawn.build_gallery(folder / "made", 4) as gallery:
            update_templates(gallery)
    return gallery.folder
