"""What a gallery asks of the place where its templates are kept. Row n is slot n."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from analyst_app.base.arrays import Array
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection


class TemplateStore(Protocol):
    def store(self, db: Connection, encoder: Encoder, start: int, templates: Array) -> None: ...

    def calibration(self, encoder: Encoder) -> dict[int, Array]:
        """By slot."""

    def store_calibration(
        self, db: Connection, encoder: Encoder, templates: Mapping[int, Array]
    ) -> None:
        """In place of those before."""

    def erase(self, db: Connection, slots: Sequence[int]) -> None: ...

    def holds(self, kind: str) -> bool:
        """Whether it has any of an encoder of this name."""

    def drop_superseded(self, encoders: Sequence[Encoder]) -> bool:
        """Free what these have replaced. True if that may have been in use."""


def key_of(encoder: Encoder) -> str:
    """Its name, a dot, and a hash of all that decides its templates."""
    identity = hashlib.sha256(f"{encoder.name}\n{encoder.fingerprint}".encode()).hexdigest()
    return f"{re.sub(r'[^a-z0-9]+', '-', encoder.name)}.{identity[:16]}"
