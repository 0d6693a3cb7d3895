"""A little footage of sample faces, and cases with any number of tracks made from it."""

import numpy as np
from msgspec.structs import replace
from PIL import Image

from analyst_app.storage.case import records
from tests.support.footage import scene, write_video
from tests.support.sample import sample_entry

FRAMES = 6


def head(person, photo):
    return sample_entry(person, photo).read().pixels


def footage(folder):
    """A and B cross the door camera. C and D stand at the till, and C is A again."""
    for camera in ("door", "till"):
        (folder / camera).mkdir(parents=True)
    frames = (scene((head(1, 2), 10 + 2 * n, 20), (head(3, 2), 210 - n, 60)) for n in range(FRAMES))
    write_video(folder / "door" / "clip.mp4", frames)
    still = scene((head(1, 3), 20, 30), (head(4, 3), 190, 40))
    Image.fromarray(still).save(folder / "till" / "pair.png")
    (folder / "till" / "notes.txt").write_text("Seized at noon")
    return folder


def multiply(case, tracks, unknowns):
    """Log copies of the case's tracks of a clip, each later than the last, as so many unknowns."""
    sorting = case.history.sorting
    models = [each for each in sorting.tracks if each.origin.frame is not None]
    first, exhibit = len(sorting.tracks), models[0].origin.sha256

    noise = np.random.default_rng(0)

    def later(number):
        model, frame = models[number % len(models)], 100 + 20 * number
        sighting = replace(model.sightings[0], frame=frame, seconds=frame / 25)
        # Crops are told apart by all their fields, so each of these is read for itself.
        kept = model.faces[0]
        return replace(
            model,
            sightings=(sighting,),
            template=noise.normal(size=len(model.template) // 2).astype("<f2").tobytes(),
            faces=(replace(kept, crop=replace(kept.crop, offset=(float(number), 0.0))),),
        )

    case.append(
        *(
            records.Scanned(exhibit, tuple(map(later, range(at, at + 50))), (), None, tracks * 0.8)
            for at in range(0, tracks, 50)
        )
    )
    numbers = range(first, len(case.history.sorting.tracks))
    moves = (
        records.Move(tuple(numbers[at::unknowns]), sorting.last_unknown + 1 + at)
        for at in range(unknowns)
    )
    case.append(records.Regrouped("proposed", tuple(moves)))
