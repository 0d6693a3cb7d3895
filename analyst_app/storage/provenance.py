"""What a search ran on, as a result carries it and a case stores it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provenance:
    """All that decides a search besides its query."""

    software: str
    model_sha256: str
    network: str | None
    network_fingerprint: str | None
    gallery: str
    gallery_digest: str
    gallery_people: int
    gallery_faces: int
