"""What one row of a source says about a person, and one spelling for one name."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.evidence.lists.text import tidy
from analyst_app.storage.audit import fingerprint
from analyst_app.storage.gallery.details.values import folded, simplified
from analyst_app.storage.gallery.people.namesakes import Claim

MAX_NAME = 1000

_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0]")
"""Invisible, though Unicode does not class them as controls."""
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
"""Chinese, Japanese and Korean names are written with a space or without."""


@dataclass(frozen=True)
class Booking:
    """The content of a record."""

    name: str
    details: Mapping[str, str]
    office_id: str = ""
    """The source's own id for the person."""
    stands_alone: bool = False
    source: str = ""

    @classmethod
    def of(
        cls,
        name: str,
        details: Mapping[str, str],
        office_id: str = "",
        stands_alone: bool = False,
        source: str = "",
    ) -> "Booking":
        """From text as it was listed or typed."""
        given = {title: value for title, value in details.items() if value}
        return cls(clean_name(name), given, name_key(office_id), stands_alone, tidy(source))

    @cached_property
    def name_key(self) -> str:
        return name_key(self.name)

    @cached_property
    def content_key(self) -> str:
        """The same for rows that say the same, whichever source they are in."""
        return fingerprint((self.name_key, self.office_id, sorted(self.details.items())))[:20]

    @cached_property
    def traits(self) -> dict[str, str]:
        """The date of birth and the sex, which tell namesakes apart."""
        found: dict[str, list[str]] = {"born": [], "sex": []}
        for title, value in self.details.items():
            if trait := title_meaning(title):
                found[trait].append(simplified(value))
        # A year of birth beside the whole date would only blur it.
        return {trait: max(texts, key=len, default="") for trait, texts in found.items()}

    @property
    def lookups(self) -> dict[str, str]:
        """The columns by which its record is found."""
        words = folded("\n".join([self.name_key, self.office_id, *self.details.values()]))
        keys = {"name_key": self.name_key, "content_key": self.content_key}
        return {**keys, **self.traits, "words": words}

    def claim(self, person: int | None = None) -> Claim:
        return Claim.of(self.traits["born"], self.traits["sex"], person)

    def contradicts(self, details: Mapping[str, str]) -> bool:
        return any(details.get(title, value) != value for title, value in self.details.items())


def clean_name(subject: str) -> str:
    """A name as it is kept, even from a folder whose name is not valid text."""
    name = tidy(subject)
    if len(name) > MAX_NAME:
        raise Refusal(f"A name may have at most {MAX_NAME:,} characters.")
    if not name_key(name):
        raise Refusal("A person needs a name.")
    return name


def name_key(name: str) -> str:
    """The same for names that differ only in spacing or in invisible characters."""
    spaced = " ".join(name.split())
    if spaced.isascii() and spaced.isprintable():
        return spaced
    visible = "".join(each for each in spaced if unicodedata.category(each) not in ("Cc", "Cf"))
    spaced = " ".join(tidy(_BLANK_LETTERS.sub("", visible)).split())
    return re.sub(f"(?<={_UNSPACED}) (?={_UNSPACED})", "", spaced)


def sort_key(subject: str) -> str:
    """Puts s2 before s10. It is short enough for a server's index."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), folded(subject))[:600]
