"""Dates, numbers and sexes as offices spell them. What can be read two ways gives both."""

import re
import unicodedata
from typing import NamedTuple

JOINED = "; "
"""What format 1 put between the values of one detail, which migrated records still hold."""

_SEXES = {
    **dict.fromkeys(
        ("m", "1", "male", "man", "mannlich", "masculin", "masculino", "homme"), "male"
    ),
    **dict.fromkeys(("f", "w", "v", "k", "2", "female", "woman", "weiblich", "vrouw"), "female"),
    **dict.fromkeys(("feminin", "feminino", "femenino", "femme"), "female"),
    **dict.fromkeys(("x", "d", "other", "divers", "diverse", "nonbinary", "non-binary"), "other"),
}
_NO_VALUE = re.compile(
    r"[-–—?.\s]*|#?n/?[ak]|nan|null|unk(nown)?|not (known|stated|recorded|specified)|unspecified"
    r"|unbekannt|inconnue?|desconocido"
)
_MONTHS = (
    "jan ene gen",
    "feb fev",
    "mar mrz maa mrt",
    "apr avr abr",
    "may mai mei mag",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic",
)
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "r", "年", "月", "日"}
_PLACEHOLDERS = {18991230, 18991231, 19000101}
"""What spreadsheets and databases put for a date that nobody entered."""
_TIME = re.compile(r"[t ]\d{1,2}:\d\d.*")
_ISO = re.compile(r"((?:19|20)\d\d)-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_AMOUNT = r"\d(?:[\d.,' ]{0,30}\d)?"
_NUMBER = re.compile(rf"([-+]?{_AMOUNT})(?: ?[-–] ?({_AMOUNT}))? ?(cm|m|kg|years?|yrs?|%)?")


class Span(NamedTuple):
    """One reading of a value: a number or a day, or the ends of a range. Days are as 19801231."""

    low: float
    high: float
    order: str = ""
    """For a date that can be read several ways, which this is: "dmy", "mdy" or "ymd"."""

    def overlaps(self, other: "Span") -> bool:
        return self.low <= other.high and other.low <= self.high


def folded(text: str) -> str:
    """Without case or accents, so that "jose" finds "José"."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def simplified(text: str) -> str:
    """Folded, with single spaces. The functions below take values in this form."""
    return " ".join(folded(text).split())


def is_blank(value: str) -> bool:
    return bool(_NO_VALUE.fullmatch(value))


def sex(value: str) -> str | None:
    """One of "male", "female" and "other"; None for a spelling that is not known."""
    return _SEXES.get(value)


def is_unknown_sex(value: str) -> bool:
    return is_blank(value) or value in ("u", "0", "9")


def is_unknown_date(value: str) -> bool:
    if spans := dates(value):
        return all(span.low == span.high and span.low in _PLACEHOLDERS for span in spans)
    return bool(re.fullmatch(r"0*|9*|99991231|0*10101", re.sub(r"\D", "", _TIME.sub("", value))))


def numbers(value: str) -> list[Span]:
    """Empty if it is no number. "1,234" is read both ways, and metres also as centimetres."""
    if not (match := _NUMBER.fullmatch(value)):
        return []
    scales = (1, 100) if match[3] == "m" else (1,)
    lows = _amounts(match[1])
    pairs = [(a, b) for a in lows for b in (_amounts(match[2]) if match[2] else [a]) if a <= b]
    return [Span(round(a * by, 9), round(b * by, 9)) for a, b in pairs for by in scales]


def _amounts(text: str) -> list[float]:
    found = []
    for point, group in (".,", ",."):
        whole = rf"\d+|[1-9]\d{{0,2}}([{group}' ]\d{{3}})+"
        if re.fullmatch(rf"[-+]?({whole})([{point}]\d+)?", text):
            found.append(float(re.sub(f"[{group}' ]", "", text).replace(point, ".")))
        if text.isdecimal():
            break
    return found


def dates(value: str) -> list[Span]:
    """Empty if it is no date. A year or a month alone spans its days."""
    if match := _ISO.fullmatch(value):
        day = int("".join(match.groups()))
        return [Span(day, day)]
    words = re.findall(r"\d+|[^\W\d]+", _TIME.sub("", value))
    parts = [word for word in words if word not in _FILLERS]
    spans = [span for order in ("ymd", "dmy", "mdy") for span in _read_as(order, parts)]
    if len({span.order for span in spans}) == 1:
        return [span._replace(order="") for span in spans]
    return spans


def _read_as(order: str, parts: list[str]) -> list[Span]:
    if len(parts) == 1 and len(digits := parts[0]) == 8:
        first, second = (4, 6) if order == "ymd" else (2, 4)
        parts = [digits[:first], digits[first:second], digits[second:]]
    elif len(parts) in (1, 2) and any(len(part) == 4 and part.isdecimal() for part in parts):
        missing = ["0"] * (3 - len(parts))
        parts = {"ymd": parts + missing, "dmy": missing + parts, "mdy": []}[order]
    if len(parts) != 3:
        return []
    year, named_month, day = (parts[order.index(letter)] for letter in "ymd")
    month = _month(named_month)
    if month is None or not (len(day) <= 2 and len(year) in (2, 4) and (day + year).isdecimal()):
        return []
    if int(day) > 31 or not (month or int(year)):
        return []
    years = [int(year)] if len(year) == 4 else [1900 + int(year), 2000 + int(year)]
    first, last = (month or 1) * 100 + (int(day) or 1), (month or 12) * 100 + (int(day) or 31)
    return [Span(y * 10_000 + first, y * 10_000 + last, order) for y in years if 1800 <= y < 2200]


def _month(word: str) -> int | None:
    """Zero stands for a month that is not known."""
    if word.isdecimal():
        return int(word) if len(word) <= 2 and int(word) <= 12 else None
    named = (n for n, starts in enumerate(_MONTHS, 1) if word.startswith(tuple(starts.split())))
    return next(named, None)
