"""Which people the analyst should look at, and why."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.parallel import one_blas_thread
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.base.wording import counted
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.recognition.methods.gabor_subspace.method import GABOR_SUBSPACE
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.people import People
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.recognition.registry import stored_encoders
from analyst_app.storage.gallery import Gallery, Photo, Snapshot
from analyst_app.workflows.gallery.duplicates.closest import Vectors, closest_earlier
from analyst_app.workflows.gallery.duplicates.yardstick import FEWEST_PEOPLE, Yardstick
from analyst_app.workflows.loaded_models import load_models

SAME_FILE = "The same photo is filed under both."
CLOSE_FACES = "Their faces are far closer than is usual for strangers in this gallery."
UNLIKE_PHOTOS = "These photos of one person are no more alike than photos of strangers."
_MAYBE_MISFILED = (
    "One of them also has photos that are unlike each other, so this photo may just be misfiled."
)
_NO_NETWORK = (
    "No face network is installed, so this check is weaker: it misses more duplicates, "
    "and lists more look-alikes."
)
_TOO_FEW = (
    f"With fewer than {FEWEST_PEOPLE} people there is no telling how alike strangers are, "
    "so only files were compared."
)
_TEXTURE_SHARE = 0.2
"""Of a pair's cosine. Chosen on `generic_large` and on the aged faces of `faces/real`."""
_MOST_STRANGERS = 0.12
"""For a pair to be listed, by the yardstick's estimate. Chosen on splits of `generic_large`."""
_MOST_PHOTOS = 1000
"""Of one person, the latest so many are compared with each other."""

_Dismissed = Collection[tuple[int, int]]


@dataclass(frozen=True)
class Suspect:
    reason: str
    people: tuple[int, int]
    """The one enrolled earlier comes first. Twice the same for a person who may be two."""
    photos: tuple[tuple[int, ...], tuple[int, ...]]
    """The photos on each side that raised the suspicion."""

    @property
    def is_one_person(self) -> bool:
        return self.people[0] == self.people[1]

    def in_order(self) -> "Suspect":
        if self.people[0] <= self.people[1]:
            return self
        return Suspect(self.reason, self.people[::-1], self.photos[::-1])


@dataclass(frozen=True)
class Duplicates:
    pairs: tuple[Suspect, ...] = ()
    """People who may be one, likeliest first."""
    mixed: tuple[Suspect, ...] = ()
    """People who may be two, likeliest first."""
    caveat: str = ""

    @property
    def suspects(self) -> tuple[Suspect, ...]:
        return self.pairs + self.mixed

    @cached_property
    def _mixed_people(self) -> set[int]:
        return {each.people[0] for each in self.mixed}

    def caution(self, suspect: Suspect) -> str:
        """A misfiled photo makes its host look like its true owner, and a merge would join them."""
        doubtful = not (suspect.is_one_person or self._mixed_people.isdisjoint(suspect.people))
        return _MAYBE_MISFILED if doubtful else ""

    @property
    def summary(self) -> str:
        parts = (
            self.pairs and f"{counted(len(self.pairs), 'pair')} of people may be one person",
            self.mixed and f"{counted(len(self.mixed), 'person', 'people')} may be two",
        )
        return (", and ".join(part for part in parts if part) or "No duplicates were found") + "."


@one_blas_thread()
def find_duplicates(gallery: Gallery, progress: Progress = silent, since: int = 0) -> Duplicates:
    """It changes nothing. With `since`, only what the snapshot's rows from that one on bring."""
    models, dismissed = load_models(gallery.model()), gallery.dismissed()
    snapshot = gallery.snapshot(stored_encoders(models), progress)
    people = People.of(snapshot.people, snapshot.keys)
    copies = list(_same_files(gallery, since, progress))
    if len(people.ids) < FEWEST_PEOPLE:
        return Duplicates(_once_each(copies, dismissed), caveat=_TOO_FEW)
    try:
        quick, vectors = _vectors(models, snapshot)
    except NotApplicable as why:
        return Duplicates(_once_each(copies, dismissed), caveat=f"Only files were compared. {why}")
    yardstick = Yardstick(vectors, snapshot.people, people)
    later, earlier = closest_earlier(quick, snapshot.people, since, dismissed, progress)
    strangers = yardstick.strangers_as_close(later, earlier, progress)
    likeliest = np.argsort(strangers, kind="stable")[: np.sum(strangers < _MOST_STRANGERS)]
    close = [_suspect(snapshot, CLOSE_FACES, earlier[[at]], later[[at]]) for at in likeliest]
    groups = list(_photo_groups(people, since, dismissed))
    halves = _unlike_halves(vectors, groups, yardstick.unlike(), progress) if groups else []
    return Duplicates(
        _once_each(copies + close, dismissed),
        tuple(_suspect(snapshot, UNLIKE_PHOTOS, *each) for each in halves),
        "" if models.network else _NO_NETWORK,
    )


def unsettled(gallery: Gallery, found: Duplicates) -> Duplicates:
    """What is left of earlier findings, under the people who have those photos now."""
    wanted = [photo for each in found.suspects for side in each.photos for photo in side]
    owners, dismissed = gallery.owners(wanted), gallery.dismissed()

    def standing(suspects: tuple[Suspect, ...]) -> Iterator[Suspect]:
        for each in suspects:
            one, other = (tuple(filter(owners.__contains__, side)) for side in each.photos)
            people = {owners[photo] for photo in one + other}
            if one and other and len(people) == len(set(each.people)):
                yield Suspect(each.reason, (owners[one[0]], owners[other[0]]), (one, other))

    pairs, mixed = (_once_each(standing(each), dismissed) for each in (found.pairs, found.mixed))
    return replace(found, pairs=pairs, mixed=mixed)


def _vectors(models: Models, snapshot: Snapshot) -> tuple[Vectors, Vectors]:
    """Short ones, to compare every pair by, and fuller ones, to judge the closest by."""
    preparer, settings = Ranker(models, snapshot).preparer, Settings()

    def seen(space: CosineMatcher, rows: Rows) -> Array:
        return space.seen(np.asarray(snapshot.templates(space.encoder, rows)))

    texture = partial(seen, preparer.matcher(GABOR_SUBSPACE, settings).main)
    if not models.network:
        return texture, texture
    network = partial(seen, preparer.matcher(EMBEDDING, settings).main)
    weights = math.sqrt(1 - _TEXTURE_SHARE), math.sqrt(_TEXTURE_SHARE)
    return network, lambda rows: np.hstack([weights[0] * network(rows), weights[1] * texture(rows)])


def _suspect(snapshot: Snapshot, reason: str, one: Rows, other: Rows) -> Suspect:
    first, second = (tuple(snapshot.photo_ids[rows].tolist()) for rows in (one, other))
    people = int(snapshot.people[one[0]]), int(snapshot.people[other[0]])
    return Suspect(reason, people, (first, second))


def _once_each(suspects: Iterable[Suspect], dismissed: _Dismissed) -> tuple[Suspect, ...]:
    first: dict[tuple[int, int], Suspect] = {}
    for each in map(Suspect.in_order, suspects):
        first.setdefault(each.people, each)
    return tuple(each for pair, each in first.items() if pair not in dismissed)


def _same_files(gallery: Gallery, since: int, progress: Progress) -> Iterator[Suspect]:
    """Each copy is paired with the first. Two faces of a group photo are no copies."""
    for sha256 in tracked(gallery.shared_files(since), "Comparing files", progress):
        firsts: list[Photo] = []
        for photo in (each for each in gallery.photos_of_file(sha256) if each.landmarks):
            first = next((each for each in firsts if _same_face(each, photo)), None)
            if first is None:
                firsts.append(photo)
            elif first.person_id != photo.person_id:
                people = first.person_id, photo.person_id
                yield Suspect(SAME_FILE, people, ((first.id,), (photo.id,)))


def _same_face(one: Photo, other: Photo) -> bool:
    assert one.landmarks and other.landmarks
    gap = math.dist(one.landmarks.right_eye, other.landmarks.right_eye)
    same_picture = one.origin.still_key == other.origin.still_key
    return same_picture and gap < one.landmarks.eye_distance


def _photo_groups(people: People, since: int, dismissed: _Dismissed) -> Iterator[Rows]:
    """The rows of each person who has several, one of them new."""
    starts = people.starts
    for at in np.flatnonzero((np.diff(starts) > 1) & (people.rows[starts[1:] - 1] >= since)):
        if (people.ids[at], people.ids[at]) not in dismissed:
            yield people.rows[starts[at] : starts[at + 1]][-_MOST_PHOTOS:]


def _unlike_halves(
    vectors: Vectors, groups: list[Rows], limit: float, progress: Progress
) -> list[tuple[Rows, Rows]]:
    """The groups that fall into halves less alike than `limit`, least alike first."""
    found = []
    for rows in tracked(groups, "Comparing each person's photos", progress):
        cosines = (faces := vectors(rows)) @ faces.T
        if cosines.min() < limit:
            odd = _smaller_half(cosines)
            if (likeness := cosines[odd][:, ~odd].mean()) < limit:
                found.append((likeness, (rows[~odd], rows[odd])))
    return [halves for _, halves in sorted(found, key=lambda each: each[0])]


def _smaller_half(cosines: Array) -> Array:
    """A mask of the faces that average linkage joins last; of equal halves, the later."""
    from scipy.cluster.hierarchy import linkage, to_tree

    distances = (1 - cosines[np.triu_indices(len(cosines), 1)]).clip(0)
    root = to_tree(linkage(distances, "average"))
    halves = root.left.pre_order(), root.right.pre_order()
    return np.isin(np.arange(len(cosines)), min(halves, key=lambda half: (len(half), 0 in half)))
