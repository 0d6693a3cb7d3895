"""A condition on one detail, such as `Sex=male`, `Height>=180` or `born<1980-01-01`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from analyst_app.base.errors import Refusal
from analyst_app.storage.gallery.details import values
from analyst_app.storage.gallery.details.values import JOINED, Span, simplified

DetailKind = Literal["text", "number", "date", "sex"]

_FORM = re.compile(r"([^<>=]*[^<>=!])(<=|>=|==?|<|>)([^<>=].*)", re.DOTALL)
_COULD_BE: dict[str, Callable[[Span, Span], bool]] = {
    "=": Span.overlaps,
    "<": lambda value, bound: value.low < bound.low,
    "<=": lambda value, bound: value.low <= bound.high,
    ">": lambda value, bound: value.high > bound.high,
    ">=": lambda value, bound: value.high >= bound.low,
}


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    """One of =, <, <=, > and >=."""
    values: tuple[str, ...]
    """With =, any one of these will do."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The reverse of `str`."""
        match = _FORM.fullmatch(text.replace("≤", "<=").replace("≥", ">=").strip())
        wanted = tuple(value.strip() for value in match[3].split("|")) if match else ()
        if not match or not all(wanted):
            raise Refusal(
                f"“{text}” is not a condition. Write it like Sex=male, Sex=male|unknown, "
                "Height>=180 or born<1980-01-01."
            )
        return cls(match[1].strip(), match[2].replace("==", "="), wanted)

    def __post_init__(self) -> None:
        bound = simplified("|".join(self.values))
        if self.operator != "=" and not (values.numbers(bound) or values.dates(bound)):
            raise Refusal(f"In “{self}”, {self.operator} needs one number or one date after it.")

    def __str__(self) -> str:
        return f"{self.column}{self.operator}{'|'.join(self.values)}"

    def test(self, kind: DetailKind) -> Callable[[str], bool]:
        """Whether a simplified value in a column of this kind could meet the condition.

        Only a value that surely does not meet it fails: a filter must never hide the right person.
        """
        wanted = [simplified(value) for value in self.values]
        could_be = self._by_sex(wanted) if kind == "sex" else self._by_size(kind, wanted)
        named = set(wanted) if self.operator == "=" else set()

        def passes(value: str) -> bool:
            if value in named or values.is_blank(value) or could_be(value):
                return True
            return JOINED in value and any(map(passes, value.split(JOINED)))

        return passes

    def _by_sex(self, wanted: list[str]) -> Callable[[str], bool]:
        sexes = {None, *map(values.sex, wanted)}
        return lambda value: JOINED not in value and values.sex(value) in sexes

    def _by_size(self, kind: DetailKind, wanted: list[str]) -> Callable[[str], bool]:
        if kind == "text" and self.operator == "=":
            return lambda value: False
        dated = kind == "date" or not any(map(values.numbers, wanted))
        read, could_be = values.dates if dated else values.numbers, _COULD_BE[self.operator]
        bounds = [span for value in wanted for span in read(value)]
        if not bounds and self.operator != "=":
            raise Refusal(f"“{self.column}” holds dates, so “{self}” needs a date or a year.")

        def passes(value: str) -> bool:
            spans = read(value)
            if not spans or (dated and spans[0].low < 19000102 and values.is_unknown_date(value)):
                return bool(bounds) and JOINED not in value
            return any(could_be(span, bound) for span in spans for bound in bounds)

        return passes
