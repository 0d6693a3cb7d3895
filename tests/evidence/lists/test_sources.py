import os

import numpy as np
import pytest
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists import folders
from analyst_app.evidence.lists.options import Findings, ReadOptions
from analyst_app.evidence.lists.sources import stream_source
from analyst_app.faces.face import Landmarks

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 20, 3), np.uint8)
EYES = Landmarks((161, 110), (232, 112))


def photos(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(PIXELS).save(folder / name, "PNG")
    return folder


def read_source(path, eyes=None, **options):
    return list(stream_source(path, ReadOptions(eyes, **options), Findings()))


def subjects(folder, **options):
    return [entry.subject for entry in read_source(folder, **options) if not entry.problem]


def test_a_folder_a_person_without_the_clutter(tmp_path):
    photos(tmp_path, "007/1.jpg", "Ann Lee/2019/a.jpg", "Ann Lee/b", "J. Smith", "Zoe\u0308/1.png")
    photos(
        tmp_path, "007/Thumbs.db", ".DS_Store", "007/._1.jpg", "__MACOSX/007/1.jpg", "desktop.ini"
    )
    assert subjects(tmp_path) == ["007", "Ann Lee", "Ann Lee", "J. Smith", "Zoë"]


def test_a_folder_made_by_unzipping_is_not_one_person(tmp_path):
    photos(tmp_path, "export/faces/Ann/1.jpg", "export/faces/Bob/1.jpg")
    (tmp_path / "README").write_text("About these photos")
    assert subjects(tmp_path) == ["Ann", "Bob"]


def test_spreadsheets_and_readmes_are_not_people(tmp_path):
    photos(tmp_path, "Ann.jpg")
    (tmp_path / "people.csv").write_text("path,subject\nAnn.jpg,Ann")
    (tmp_path / "README.txt").write_text("Zdjęcia", "cp1250")
    assert subjects(tmp_path) == ["Ann"]
    _, readme, sheet = read_source(tmp_path)
    assert "not a photo" in readme.problem and "enrol it instead" in sheet.problem


def test_one_persons_folder_keeps_its_name(tmp_path):
    assert subjects(photos(tmp_path, "Ann/1.jpg", "Ann/old/2.jpg")) == ["Ann", "Ann"]


def test_a_flat_folder_merges_nobody_unless_asked(tmp_path):
    photos(tmp_path, "IMG_01.jpg", "IMG_02.jpg")
    assert subjects(tmp_path) == ["IMG_01", "IMG_02"]
    assert subjects(tmp_path, naming="numbered") == ["IMG", "IMG"]


@pytest.mark.parametrize("naming", folders.NAMINGS)
def test_each_naming_rule_does_what_its_example_shows(naming, tmp_path):
    name, person = folders.NAMINGS[naming].example.split(". ")[0].split(" → ")
    assert person in subjects(photos(tmp_path, name, "other/x.jpg"), naming=naming)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_pipes_loops_and_strays_are_named_and_stop_nothing(tmp_path):
    top = photos(tmp_path / "top", "Ann/1.jpg", "Bob/1.jpg")
    os.mkfifo(top / "Ann/pipe.jpg")
    os.mkfifo(top / "Bob/1.txt")
    (top / "Ann/notes.txt").write_text("Seen in 2019")
    for name, target in {"loop": top, "up": tmp_path, "self": "self", "gone": "nowhere"}.items():
        (top / "Ann" / name).symlink_to(target)
    outcomes = {}
    for entry in read_source(top):
        try:
            outcomes[entry.path.name] = str(entry.read().size)
        except Refusal as refusal:
            outcomes[entry.path.name] = str(refusal)
    causes = {"1.jpg": "(20, 30)", "gone": "does not exist", "self": "symbolic links"}
    causes |= {"pipe.jpg": "pipe", "1.txt": "pipe", "notes.txt": "not a photo"}
    causes |= {"loop": "already being read", "up": "already being read"}
    assert outcomes.keys() == causes.keys()
    assert all(cause in outcomes[name] for name, cause in causes.items())


def test_folders_past_the_depth_limit_are_named(tmp_path):
    photos(tmp_path, "Ann/1.jpg", "a/" * 40 + "1.jpg")
    assert "more than 32 folders deep" in read_source(tmp_path)[1].problem


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="holds no photos"):
        read_source(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "A 1 161 110 232 112",
        "a 1.JPG\t232.0\t112.0\t161.0\t110.0",
        "name x1 y1 x2 y2\r\n# 2 comments\r\n\r\nAnn\\A 1.jpg 161,0 110,0 232 112\r\n",
        '"A 1.jpg", 161, 110, 232, 112',
    ],
)
def test_csu_eye_files(line, tmp_path):
    photos(tmp_path, "Ann/A 1.jpg", "Bob/b.jpg")
    (tmp_path / "eyes.txt").write_text(line)
    entries = read_source(tmp_path, eyes=tmp_path / "eyes.txt")
    assert [(entry.landmarks, entry.problem) for entry in entries] == [(EYES, None), (None, None)]


def test_eyes_are_never_given_to_the_wrong_photo(tmp_path):
    top = photos(tmp_path / "top", "Ann/1.jpg", "Bob/1.jpg", "Bob/2.jpg", "Bob/3.jpg", "Bob/4.jpg")
    eyes = tmp_path / "eyes"
    eyes.write_text("1 1 2 3 4\n2 1 2 3 4\n2 5 6 7 8\n3 1 2 3\n4 161 110 232 112\n")
    *bad, good = read_source(top, eyes)
    causes = ["fit 2 photos", "fit 2 photos", "line 3: this photo is listed twice", "found 3"]
    assert all(cause in entry.problem for cause, entry in zip(causes, bad, strict=True))
    assert good.landmarks == EYES
    eyes.write_text("stranger 1 2 3 4")
    with pytest.raises(Refusal, match="names none of the photos"):
        read_source(top, eyes)


SIDECARS = {
    "a.eye": "#LX\tLY\tRX\tRY\r\n232\t112\t161\t110\r\n",
    "a.gnd": "id= 00001\nleft_eye_coords= 232 112\nright_eye_coords= 161 110\nnose_tip_coords= 1 2",
    "a.txt": "pose=fa\nleft_eye_coordinates=232 112\nright_eye_coordinates=161 110\n",
}


@pytest.mark.parametrize("name", SIDECARS)
def test_bioid_and_feret_files_beside_the_photos_or_apart(name, tmp_path):
    top = photos(tmp_path / "top", "Ann/a.pgm", "Bob/b.pgm")
    apart = tmp_path / "truth/name_value/0001" / name
    apart.parent.mkdir(parents=True)
    apart.write_text(SIDECARS[name])
    for eyes in (apart, tmp_path / "truth"):
        assert [entry.landmarks for entry in read_source(top, eyes)] == [EYES, None]
    apart.rename(top / "Ann" / name)
    assert [entry.landmarks for entry in read_source(top)] == [EYES, None]
    assert read_source(top / "Ann/a.pgm")[0].landmarks == EYES


def test_a_feret_mouth_is_taken(tmp_path):
    (photos(tmp_path, "a.ppm") / "a.txt").write_text(
        SIDECARS["a.txt"] + "mouth_coordinates=196 190"
    )
    assert read_source(tmp_path)[0].landmarks.mouth == (196, 190)
