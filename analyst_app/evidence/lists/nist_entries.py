"""NIST files as entries. The standard leaves Type-2 fields to each agency, so a field has a name
only where the file shows whose scheme it follows."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence import nist
from analyst_app.evidence.lists import columns
from analyst_app.evidence.lists.columns import BIRTH_DATE, PERSON_ID, SUBJECT, Roles, Table
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.options import SHOWN_ROWS, Findings, ReadOptions
from analyst_app.evidence.lists.text import decode_text, tidy

_FBI_FIELDS = {
    "2.009": "agency case number",
    "2.014": "FBI number",
    "2.015": "state ID",
    "2.018": "name",
    "2.019": "aliases",
    "2.020": "place of birth",
    "2.021": "citizenship",
    "2.022": "date of birth",
    "2.024": "sex",
    "2.026": "scars and marks",
    "2.027": "height",
    "2.029": "weight",
    "2.031": "eye colour",
    "2.032": "hair colour",
}
"""As its Electronic Biometric Transmission Specification (EBTS) numbers them."""
_FBI_DOMAIN = re.compile(r"NORAM|FBI|E[BF]TS", re.IGNORECASE)
_FBI_KIND = "NIST, FBI"
_FBI_ROLES = {SUBJECT: "2.018", BIRTH_DATE: "2.022", columns.SEX: "2.024"}
_FBI_IDS = ("2.014", "2.015")
_DOMAIN, _DESTINATION, _CONTROL_NUMBER = 13, 7, 9
_NAME = re.compile(r"[^\W\d][^\d,/]*[,/] ?[^\W\d][^\d]*")


def nist_entries(
    path: Path, name: str, options: ReadOptions, findings: Findings
) -> list[ListedPhoto]:
    """An entry for each face image. `name` serves when the file does not say who it is about."""
    try:
        transaction = nist.read_transaction(path)
    except Refusal as refusal:
        return [ListedPhoto(path, name, problem=str(refusal))]
    fields = _fields(transaction, path, options.encoding)
    kind = _kind(transaction, fields)
    roles = _roles(kind, list(fields), options)
    _show(findings, Table(_title(kind), kind, list(fields), [], roles, False), fields)
    names = _FBI_FIELDS if kind == _FBI_KIND else {}
    values = dict(fields)
    subject, person_id = columns.take_person(values, roles)
    if names and PERSON_ID not in roles:
        # With the register's name, as an office's own numbers may be the same.
        ids = (f"{names[tag]} {fields[tag]}" for tag in _FBI_IDS if _is_id(fields.get(tag, "")))
        person_id = next(ids, "")
    # A name is enough only where the analyst mapped it and no birth date.
    needs_birth_date = bool(names) or BIRTH_DATE in roles
    is_dated = _is_date(fields.get(roles.get(BIRTH_DATE, ""), ""))
    is_named = columns.is_name(subject)
    details = {_detail_title(title, names): value for title, value in values.items()}
    if control_number := nist.text(transaction.header, _CONTROL_NUMBER):
        details["transaction number"] = control_number
    entry = ListedPhoto(
        path,
        subject or person_id or name,
        details=details,
        person_id=person_id,
        stands_alone=not (person_id or (is_named and (is_dated or not needs_birth_date))),
        source=tidy(path.name),
    )
    return [replace(entry, record=number + 1) for number in range(len(transaction.faces))]


def likely_name_field(table: Table) -> str | None:
    """A field whose values are all written as SURNAME,GIVEN or SURNAME/GIVEN."""
    for at, title in enumerate(table.titles):
        if all(_NAME.fullmatch(row[at]) for row in table.rows if "".join(row[at : at + 1])):
            return title
    return None


def _fields(transaction: nist.Transaction, path: Path, code_page: str | None) -> dict[str, str]:
    """By tag. A field's second value, such as another alias, is “2.019 (2)”."""
    stored = [
        f for record in transaction.descriptions for f in record.items() if 2 < f[0] < nist.DATA
    ]
    # Together, as one short field in a code page may happen to be valid UTF-8.
    texts = decode_text(
        b"\x1d".join(content.replace(b"\0", b"") for _, content in stored), str(path), code_page
    )
    values: dict[int, list[str]] = {}
    for (number, _), text in zip(stored, texts.split("\x1d"), strict=False):
        parts = (tidy(part.replace("\x1f", " ")) for part in text.split("\x1e"))
        values.setdefault(number, []).extend(filter(None, parts))
    return {
        f"2.{number:03}" + (f" ({place})" if place > 1 else ""): value
        for number in sorted(values)
        for place, value in enumerate(dict.fromkeys(values[number]), 1)
    }


def _kind(transaction: nist.Transaction, fields: dict[str, str]) -> str:
    """Whose scheme the fields follow, as far as the file shows."""
    if domain := nist.text(transaction.header, _DOMAIN):
        return _FBI_KIND if _FBI_DOMAIN.search(domain) else f"NIST, domain {domain}"
    name, born, sex = (fields.get(tag, "") for tag in _FBI_ROLES.values())
    fits = re.fullmatch(r"(\d{8})?,[FGMNXYZU]?", f"{born},{sex}")
    if "," in name and _NAME.fullmatch(name) and fits and (born or sex):
        return _FBI_KIND
    return f"NIST, sent to {nist.text(transaction.header, _DESTINATION) or 'nobody'}"


def _title(kind: str) -> str:
    return kind.replace("NIST, ", "NIST files (") + ")"


def _roles(kind: str, tags: list[str], options: ReadOptions) -> Roles:
    roles = options.columns.roles(kind, tags)
    if kind != _FBI_KIND or kind in options.columns.by_kind:
        return roles
    return columns.with_defaults(roles, {role: t for role, t in _FBI_ROLES.items() if t in tags})


def _show(findings: Findings, table: Table, fields: dict[str, str]) -> None:
    """Files of one kind make one table, with a row for each."""
    shown = next((each for each in findings.tables if each.kind == table.kind), None)
    if shown is None:
        findings.tables.append(shown := replace(table, roles=dict(table.roles)))
    shown.titles.extend(tag for tag in fields if tag not in shown.titles)
    shown.roles.update(table.roles)
    if len(shown.rows) < SHOWN_ROWS:
        shown.rows.append([fields.get(tag, "") for tag in shown.titles])


def _detail_title(title: str, names: dict[str, str]) -> str:
    tag, _, place = title.partition(" (")
    name = names.get(tag, f"field {tag}") if tag.startswith("2.") else tag
    return f"{name} ({place}" if place else name


def _is_id(value: str) -> bool:
    """Agencies fill an unknown number with a word, with zeros or with nines."""
    digits = set(re.findall(r"\d", value))
    return bool(digits) and digits not in ({"0"}, {"9"})


def _is_date(value: str) -> bool:
    """An unknown date, or part of one, is filled in likewise."""
    try:
        return datetime.strptime(re.sub(r"\D", "", value), "%Y%m%d").year > 1900
    except ValueError:
        return False
