"""Which of a table's own columns is the photo, the name, the person's number and so on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.photo_finder import is_photo_name
from analyst_app.evidence.lists.text import tidy

PATH, SUBJECT, PERSON_ID, RECORD = "path", "subject", "person_id", "nist_record"
MEMBER, PAGE = "zip_member", "file_page"
SURNAME, GIVEN_NAME, BIRTH_DATE, SEX = "surname", "given_name", "date_of_birth", "sex"
EYES = ("right_eye_x", "right_eye_y", "left_eye_x", "left_eye_y")
MOUTH = ("mouth_x", "mouth_y")
OWN_COLUMNS = (PATH, SUBJECT, PERSON_ID, *EYES, *MOUTH, RECORD, MEMBER, PAGE)
"""The face list's own. A column of one of these names has that role unasked."""
ROLES = (*OWN_COLUMNS, SURNAME, GIVEN_NAME, BIRTH_DATE, SEX)
_TRAITS = {"born": BIRTH_DATE, "sex": SEX}

Roles = dict[str, str]
"""The title of the column that has each role."""

_NO_VALUE = {"", "-", "–", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
_NO_NAME = re.compile(r"(?:(?:unknown(?: (?:fe)?male)?|unk|fnu|lnu|n/a)\W*)+", re.IGNORECASE)
_BIRTH = re.compile(
    r"born(on)?|dob|yob|birth(date|day|year)?|(date|year)ofbirth|geb(urts)?(datum|jahr)|geboren"
    r"|geboortedatum|datedenaissance|(fecha|data)(de|di)?nas?ci(miento|mento|ta)|dataurodzenia"
)
_SEX = re.compile(r"(sex|gender)(code)?|sex[eo]|sesso|geschlecht|geslacht|płe[cć]")
_NUMBER = "(id|no|nr|num|number|ref|reference)"
_HELD = "person|suspect|offender|prisoner|inmate|detainee|arrestee|defendant"
_LIKELY = {
    PATH: r"(photo(graph)?|foto|image|img|picture|mugshot|bild|file|datei)(file)?(name|path)?",
    SUBJECT: rf"(full|subject|{_HELD})?s?name|{_HELD}|nom|nombre|naam|nome",
    PERSON_ID: rf"({_HELD}|subject|nominal|pnc){_NUMBER}|p?id",
    SURNAME: r"surname|(last|family)name|nachname|familienname|apellidos?|achternaam|nazwisko",
    GIVEN_NAME: r"(first|given|fore|christian)names?|vornamen?|prénoms?|voornaam|imię",
    **{role: rf"{role[0]}(eye)?{role[-1]}" for role in EYES},
}


def title_key(title: str) -> str:
    """Case, spaces and punctuation do not tell titles apart."""
    return re.sub(r"[\W_]+", "", title.casefold()) or title


@lru_cache(1024)
def title_meaning(title: str) -> str:
    """What a detail says about who someone is: "born", "sex", or nothing."""
    key = title_key(title.partition("(")[0])
    return "born" if _BIRTH.fullmatch(key) else "sex" if _SEX.fullmatch(key) else ""


_OWN_KEYS = {title_key(role): role for role in OWN_COLUMNS}


@dataclass(frozen=True)
class Table:
    """The top of a sheet, or the fields of NIST files, as the analyst sees it to map it."""

    name: str
    kind: str
    """The same for tables that one choice of roles serves."""
    titles: list[str]
    rows: list[list[str]]
    roles: Roles
    needs_path: bool = True
    """False for NIST files, which hold their photos."""

    @property
    def needs_mapping(self) -> bool:
        """Whether its titles alone do not settle its roles, as a plain face list's do."""
        settled = (is_own_column(title) or title_meaning(title) for title in self.roles.values())
        return not (says_who(self.roles) and all(settled))


class UnmappedColumns(Refusal):
    """No sheet says which column is the photo and which the person."""

    def __init__(self, message: str, table: Table) -> None:
        super().__init__(message)
        self.table = table


@dataclass(frozen=True)
class ColumnChoice:
    """What the analyst said about the columns."""

    named: Sequence[tuple[str, str]] = ()
    """(role, title) pairs, for every table that has that title."""
    by_kind: Mapping[str, Roles] = field(default_factory=dict)
    """All the roles of tables of one kind."""
    proposing: bool = False
    """Take the likely roles where nothing was said, for an analyst who will see them."""

    def roles(self, kind: str, titles: Sequence[str], rows: Sequence[list[str]] = ()) -> Roles:
        by_key = {title_key(title): title for title in titles if title}
        said = self.by_kind[kind].items() if kind in self.by_kind else self.named
        roles = {role: by_key[key] for role, title in said if (key := title_key(title)) in by_key}
        if kind not in self.by_kind:
            own = {_OWN_KEYS[key]: title for key, title in by_key.items() if key in _OWN_KEYS}
            roles = with_defaults(roles, own)
            roles = with_likely(roles, titles, rows) if self.proposing else roles
        # A gallery heeds these whatever was said, so they are shown too.
        traits = {_TRAITS[meaning]: title for title in titles if (meaning := title_meaning(title))}
        return with_defaults(roles, traits)


def is_own_column(title: str) -> bool:
    return title_key(title) in _OWN_KEYS


def header_kind(titles: Sequence[str]) -> str:
    return ",".join(sorted(title_key(title) for title in titles if title))


def says_who(roles: Roles) -> bool:
    return any(role in roles for role in (SUBJECT, SURNAME, PERSON_ID))


def is_complete(roles: Roles) -> bool:
    return PATH in roles and says_who(roles)


def with_likely(roles: Roles, titles: Sequence[str], rows: Sequence[list[str]] = ()) -> Roles:
    """`roles`, and a proposal for the others, from the titles and from cells that name photos."""
    keys = {title: title_key(title) for title in titles if title not in roles.values()}
    likely: Roles = {}
    for role, pattern in _LIKELY.items():
        # The longest says most: “Person no.” before “ID”.
        if fitting := [title for title, key in keys.items() if re.fullmatch(pattern, key)]:
            likely[role] = max(fitting, key=len)
    for at, title in enumerate(titles):
        if title in keys and 2 * sum(is_photo_name("".join(r[at : at + 1])) for r in rows) > len(
            rows
        ):
            likely = with_defaults({PATH: title}, likely)
            break
    halves = [role for role in (SURNAME, GIVEN_NAME) if role not in likely]
    if len(halves) == 1 and title_key(likely.get(SUBJECT, "")) in ("name", "nom", "nombre"):
        likely[halves[0]] = likely.pop(SUBJECT)  # Beside “First name”, “Name” is the surname.
    if SUBJECT in roles or SUBJECT in likely:
        likely = {role: t for role, t in likely.items() if role not in (SURNAME, GIVEN_NAME)}
    if not all(role in likely for role in EYES):
        likely = {role: title for role, title in likely.items() if role not in EYES}
    return with_defaults(roles, likely)


def take_person(values: dict[str, str], roles: Roles) -> tuple[str, str]:
    """Take a row's name and person id out of its cells by title, which leaves its details.

    The birth date and sex get a title that a gallery understands, if theirs is none.
    """
    naming = (SUBJECT,) if SUBJECT in roles else (GIVEN_NAME, SURNAME)
    name = " ".join(filter(None, (values.get(roles[role]) for role in naming if role in roles)))
    person_id = values.get(roles[PERSON_ID], "") if PERSON_ID in roles else ""
    for role in (*naming, PERSON_ID):
        values.pop(roles.get(role, ""), None)
    for meaning, role in _TRAITS.items():
        if roles.get(role) in values and title_meaning(roles[role]) != meaning:
            values[role.replace("_", " ")] = values.pop(roles[role])
    person_id = "" if is_blank(person_id) else tidy(person_id)
    return tidy(name) or person_id, person_id if is_id(person_id) else ""


def is_name(subject: str) -> bool:
    """False for what offices write when they have none."""
    return bool(subject) and not _NO_NAME.fullmatch(subject)


def is_id(cell: str) -> bool:
    """False for a blank, and for zeros, which fill the column for everyone who has no number."""
    return not is_blank(cell) and bool(cell.strip("0- "))


def is_blank(cell: str) -> bool:
    """Whether a cell says that it has no value."""
    return cell.lower() in _NO_VALUE


def with_defaults(chosen: Roles, defaults: Roles) -> Roles:
    """`defaults` add only roles and columns that are still free. A surname stands for the name."""
    taken = {*chosen, SUBJECT} if SURNAME in chosen else set(chosen)
    free = {role: title for role, title in defaults.items() if title not in chosen.values()}
    return chosen | {role: title for role, title in free.items() if role not in taken}
