"""Many faces from a few, for what needs a large gallery but says nothing about accuracy.

After the originals come their crops again, with templates that are half the original's and
otherwise a random blend of the others'. So they spread as real ones do, the methods agree about
them, and each has relatives.
"""

from dataclasses import replace

import numpy as np

from analyst_app.base.arrays import unit


def blended_marks(originals, numbers):
    """From `Marked` faces that have their templates, the faces with these numbers."""
    made = {
        encoder: _blended(np.stack([each.templates[encoder] for each in originals]), numbers)
        for encoder in originals[0].templates
    }
    for row, number in enumerate(numbers):
        mark = originals[number % len(originals)]
        # A decoder ignores what follows the picture, but it gives the face a key of its own.
        crop = replace(mark.crop, image=mark.crop.image + number.to_bytes(4))
        yield replace(mark, crop=crop, templates={each: made[each][row] for each in made})


def _blended(templates, numbers):
    blends = np.random.default_rng(numbers[0]).standard_normal((len(numbers), len(templates)), "f4")
    centre, own = templates.mean(0), templates[np.array(numbers) % len(templates)]
    others = blends @ (templates - centre) / len(templates) ** 0.5
    made = unit(centre + 0.5 * (own - centre) + 0.87 * others)
    made *= np.linalg.norm(own, axis=1, keepdims=True)
    return np.where(np.array(numbers)[:, None] < len(templates), own, made)
