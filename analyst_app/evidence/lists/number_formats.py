"""A workbook's cell as Excel shows it: 123 in the format "A"00000 is A00123 (ECMA-376, 18.8.31)."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARE |= {"=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

_Section = tuple[str, ...]


class ShownNumber(str):
    """A number's text. A coordinate is read from `value`, which the format has not rounded."""

    value: float


def shown(value: object, number_format: str | None) -> str:
    sections = _sections(number_format or "General")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = ShownNumber(_number(value, sections).strip())
        text.value = value
        return text
    if isinstance(value, date | time):
        return _moment(value, sections[0])
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if value is None:
        return ""
    section = sections[-1] if "@" in sections[-1] else ("@",)
    return "".join(str(value) if token == "@" else _literal(token) for token in section)


@lru_cache(256)
def _sections(number_format: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tuple(section) for section in sections]


def _literal(token: str) -> str:
    """Padding and colours show no text; [$€-407] shows its currency."""
    if len(token) == 1:
        return token
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)


def _number(value: float, sections: list[_Section]) -> str:
    section, sign = _section_for(value, [each for each in sections if "@" not in each])
    # Excel would cut a long number to 1.23457E+11, which makes two ids one.
    plain = str(abs(value)) if isinstance(value, int) else f"{abs(value):.15g}"
    lowered = [token.lower() for token in section]
    is_fraction = "/" in section and "?" in section
    if not section or is_fraction or "e+" in lowered or "e-" in lowered:
        return f"-{plain}" if value < 0 else plain
    if not any(token in _DIGITS for token in section):
        return sign + "".join(plain if t.lower() == "general" else _literal(t) for t in section)
    return sign + _in_places(Decimal(plain), section)


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, str]:
    """And the sign to put before it: a section for negative numbers has its own."""
    sign = "-" if value < 0 else ""
    tests = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(tests):
        pairs = zip(sections, tests, strict=True)
        met = (each for each, test in pairs if not test or _COMPARE[test[1]](value, float(test[2])))
        return next(met, ()), sign
    place = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[place], "") if place < len(sections) else (next(iter(sections), ()), sign)


def _in_places(value: Decimal, section: _Section) -> str:
    point = section.index(".") if "." in section else len(section)
    places = [at for at, token in enumerate(section) if token in _DIGITS]
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, token in enumerate(section) if token == "," and at > places[0]]
    # A comma among the digits groups them, and one after them divides by a thousand.
    value = value.scaleb(2 * section.count("%") - 3 * sum(at > places[-1] for at in commas))
    rounded = _EXACT.quantize(value, Decimal(1).scaleb(-len(decimals)))
    digits, _, fraction = f"{rounded:f}".partition(".")
    digits = digits.lstrip("0").zfill(sum(section[at] == "0" for at in whole))
    if digits and any(at < places[-1] for at in commas):
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    texts = ["" if at in commas else _literal(token) for at, token in enumerate(section)]
    for at in reversed(whole):
        texts[at], digits = digits[-1:], digits[:-1]
    first = whole[0] if whole else point
    texts[first] = digits + texts[first]
    fraction = fraction.rstrip("0").ljust(sum(section[at] == "0" for at in decimals), "0")
    for place, at in enumerate(decimals):
        texts[at] = fraction[place : place + 1]
    return "".join(texts)


def _moment(value: date | time, section: _Section) -> str:
    """As shown, unless that would lose the century or let day and month be mixed up."""
    codes = [token.lower() for token in section]
    order = "".join(code[0] for code in codes if code[0] in "ymd")
    is_clear = "yyyy" in codes and (order.startswith("ymd") or "mmm" in "".join(codes))
    if isinstance(value, date) and not is_clear and ({*order} == {*"ymd"} or "general" in codes):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, datetime):
        day, hour = (value, time()) if isinstance(value, date) else (date(1900, 1, 1), value)
        value = datetime.combine(day, hour)
    parts, texts = _parts(value, "am/pm" in codes), []
    for at, code in enumerate(codes):
        near = [each[0] for each in codes[max(0, at - 2) : at + 3]]
        is_minutes = code in ("m", "mm") and ("h" in near[:2] or "s" in near[-2:])
        texts.append(f"{value.minute:02}" if is_minutes else parts.get(code, _literal(section[at])))
    return "".join(texts)


def _parts(value: datetime, twelve_hours: bool) -> dict[str, str]:
    hour = (value.hour % 12 or 12) if twelve_hours else value.hour
    month, day = _MONTHS.split()[value.month - 1], _DAYS.split()[value.weekday()]
    numbers = {
        "y": value.year % 100,
        "m": value.month,
        "d": value.day,
        "h": hour,
        "s": value.second,
    }
    return {
        **{code: str(number) for code, number in numbers.items()},
        **{code * 2: f"{number:02}" for code, number in numbers.items()},
        **{"yyyy": str(value.year), "mmm": month[:3], "mmmm": month, "ddd": day[:3], "dddd": day},
        "am/pm": "AM" if value.hour < 12 else "PM",
    }
