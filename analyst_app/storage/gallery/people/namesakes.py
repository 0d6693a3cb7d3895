"""Which records of one name are one person. The answer depends on the set, never on the order."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from analyst_app.storage.gallery.details import values
from analyst_app.storage.gallery.details.values import JOINED


class Claim(NamedTuple):
    """What some records of one name say about whose they are."""

    births: frozenset[str]
    sexes: frozenset[str]
    person: int | None = None
    """Set where an id or the analyst has settled it."""

    @classmethod
    def of(cls, born: str, sex: str, person: int | None = None) -> "Claim":
        return cls(*_known(born, sex), person)

    def joined(self, other: "Claim") -> "Claim":
        return Claim(self.births | other.births, self.sexes | other.sexes, self.person)

    def agrees(self, other: "Claim") -> bool:
        if self.person is not None and other.person is not None:
            return self.person == other.person
        if self.sexes and other.sexes and self.sexes.isdisjoint(other.sexes):
            return False
        pairs = product(self.births, other.births)
        return not (self.births and other.births) or any(same_birth(*pair) for pair in pairs)


def company(claim: Claim, claims: Collection[Claim]) -> frozenset[Claim]:
    """Those that are one person with an unsettled claim, itself included.

    None at all if it could belong to either of two people: its records then stand alone.
    """
    fitting = _fitting(claim, claims)
    if not _one_person(fitting):
        return frozenset()

    def belongs(other: Claim) -> bool:
        rivals = _fitting(other, claims)
        return _one_person(rivals) if other.person is None else all(map(claim.agrees, rivals))

    return frozenset(filter(belongs, fitting))


def same_birth(one: str, other: str) -> bool:
    """Two dates in one style are read one way, so 02/03/1961 is not 03/02/1961."""
    return one == other or any(
        first.overlaps(second) and len({first.order, second.order} - {""}) < 2
        for first, second in product(_dates(one), _dates(other))
    )


def _fitting(claim: Claim, claims: Iterable[Claim]) -> list[Claim]:
    return [other for other in claims if claim.agrees(other)]


def _one_person(claims: list[Claim]) -> bool:
    return all(one.agrees(other) for one, other in combinations(claims, 2))


_dates = lru_cache(4096)(values.dates)


@lru_cache(4096)
def _known(born: str, sex: str) -> tuple[frozenset[str], frozenset[str]]:
    births = (part for part in born.split(JOINED) if not values.is_unknown_date(part))
    sexes = (part for part in sex.split(JOINED) if not values.is_unknown_sex(part))
    return frozenset(births), frozenset(values.sex(part) or part for part in sexes)
