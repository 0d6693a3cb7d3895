"""A gallery that a server must narrow, once the sample is made small."""

from analyst_app.evidence.picture import Picture
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition import protocols, ranking
from analyst_app.recognition.narrowing import leaders
from analyst_app.storage.gallery import Condition, Gallery, Marked
from analyst_app.workflows.gallery.templates import default_encoders
from analyst_app.workflows.search.query import ProbeView, Query
from tests.support import crowd
from tests.support.blends import blended_marks
from tests.support.drawn import drawn_face

FACES, PEOPLE, SAMPLED = 900, 800, 100


def use_small_samples(patch=setattr):
    patch(protocols, "MOST_SAMPLED", SAMPLED)
    patch(leaders, "_FEW", 0)
    patch(ranking, "_is_too_costly", lambda name, _: name == "gabor")


def fill(*places):
    """Drawn person n has the id n + 1, for the first 30. The last 100 people have two faces."""
    faces = [Camera(20).shrunk(drawn_face(person)) for person in range(30)]
    originals = [Marked.of(face, face.landmarks, "list") for face in faces]
    for place in places:
        with Gallery.create(place) as gallery, gallery.edit() as editor:
            Marked.encode(originals, default_encoders(gallery))
            for number, marked in enumerate(blended_marks(originals, range(FACES))):
                person = number if number < PEOPLE else number - (FACES - PEOPLE)
                details = {"Sex": ("male", "female")[person % 2], "Cell": str(person % 20)}
                editor.add_photo(crowd.name_of(person), details, crowd.origin_of(number), marked)
    return places


def query_for(person, eye_distances=(40,), where=(), **options):
    faces = (Camera(each).shrunk(drawn_face(person, 1)) for each in eye_distances)
    views = (ProbeView(Picture(it.pixels, crowd.origin_of(-1)), it.landmarks) for it in faces)
    return Query(tuple(views), where=tuple(map(Condition.parse, where)), **options)


def listed(result):
    return [each.photo_id for each in result.candidates]
