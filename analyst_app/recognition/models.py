"""What is learned before any gallery is seen: the generic model, and an optional network."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.faces.covering import Covering
from analyst_app.faces.detection.refiner import Refiner
from analyst_app.faces.face import Face, keys_of


class NotApplicable(Refusal):
    """A method cannot be used with this gallery or model. The message says why."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Faces of people who will not be searched for. `people` numbers them from 0."""

    faces: Sequence[Face]
    people: Rows
    _fitted: dict[str, Arrays] = field(default_factory=dict)

    @cached_property
    def vectors(self) -> Array:
        """(faces, masked pixels), normalised as in the papers."""
        return np.stack([normalise(aligned(face)) for face in self.faces])

    def fitted(self, component: "ModelComponent", progress: Progress) -> Arrays:
        """Fit a component once, however many others build on it."""
        if component.name not in self._fitted:
            self._fitted[component.name] = component.fit(self, progress)
        return self._fitted[component.name]


@dataclass(frozen=True)
class ModelComponent:
    """One piece of a generic model, such as the eigenfaces, and how to fit it."""

    name: str
    fit: Callable[[TrainingSet, Progress], Arrays]


@dataclass(frozen=True, eq=False)
class GenericModel:
    """Fitted components by name. Hashes of the training people's names show an overlap."""

    components: Mapping[str, Arrays]
    source: str = ""
    people: frozenset[str] = frozenset()
    sha256: str = ""
    _fingerprints: dict[str, str] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        faces: Sequence[Face],
        subjects: Sequence[str],
        components: Iterable[ModelComponent],
        source: str,
        progress: Progress,
    ) -> "GenericModel":
        names, people = np.unique(np.array(subjects), return_inverse=True)
        if len(names) < 2 or len(names) == len(faces):
            raise Refusal(
                f"{source}: a generic set needs at least two people, "
                "and two or more photos of some of them."
            )
        order = np.lexsort((keys_of(faces), people))  # Whatever the list's order.
        training = TrainingSet([faces[index] for index in order], people[order])
        fitted = {component.name: training.fitted(component, progress) for component in components}
        return cls(fitted, source, frozenset(map(_name_hash, subjects)))

    def __getitem__(self, component: ModelComponent) -> Arrays:
        if component.name not in self.components:
            raise NotApplicable(
                f"The generic model has no “{component.name}” component: train it again."
            )
        return self.components[component.name]

    def fingerprint(self, component: ModelComponent) -> str:
        """Changes whenever the component does, so that templates of two models never meet."""
        if component.name not in self._fingerprints:
            digest = hashlib.sha256()
            for _, array in sorted(self[component].items()):
                digest.update(np.ascontiguousarray(array).data)
            self._fingerprints[component.name] = digest.hexdigest()[:16]
        return self._fingerprints[component.name]

    def was_trained_on(self, subject: str) -> bool:
        return _name_hash(subject) in self.people


def _name_hash(subject: str) -> str:
    return hashlib.sha256(subject.encode()).hexdigest()[:12]


class Network(Protocol):
    """A face embedding network."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Changes with the network's file or its input scaling."""

    def embed(self, crops: Pixels) -> Array:
        """(n, 112, 112, 3) RGB crops to (n, width) outputs. Safe from several threads."""


@dataclass(frozen=True)
class Models:
    """All that the methods need besides a gallery."""

    generic: GenericModel
    network: Network | None = None
    refiner: Refiner | None = None
    covering: Covering | None = None
