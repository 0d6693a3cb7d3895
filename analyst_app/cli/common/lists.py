"""The options that say how to read a list, and the messages that ask for them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.common.terminal import Command, progress_bar, warn
from analyst_app.evidence.lists import columns
from analyst_app.evidence.lists.columns import ColumnChoice, Roles, Table, UnmappedColumns
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.nist_entries import likely_name_field
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.text import CODE_PAGES, UnknownEncoding
from analyst_app.workflows.gallery.preview import Preview, preview, remembered_columns


def encoding_option(command: Command) -> Command:
    """The command is called with `encoding`. A list that needs one is refused with this name."""

    @click.option(
        "--encoding",
        metavar="NAME",
        callback=_known_encoding,
        help="The code page of any list that is not Unicode, such as cp1252.",
    )
    @wraps(command)
    def asking(**options: Any) -> None:
        try:
            command(**options)
        except UnknownEncoding as unknown:
            choices = "".join(
                f"\n  --encoding {page:<10} {text}  ({CODE_PAGES[page]})"
                for page, text in unknown.spellings().items()
                if text.isprintable()
            )
            raise Refusal(f"{unknown} Or give the --encoding that spells them:{choices}") from None

    return asking


def _known_encoding(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        if name is not None:
            "a".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"“{name}” is not a text encoding, as cp1252 is.") from None
    return name


def _column_choice(
    ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> ColumnChoice:
    known = {columns.title_key(role): role for role in columns.ROLES}
    named = []
    for pair in pairs:
        role, _, title = pair.partition("=")
        if columns.title_key(role) not in known or not title.strip():
            roles = ", ".join(columns.ROLES)
            raise click.BadParameter(f"“{pair}” is not ROLE=HEADER. The roles are {roles}.")
        named.append((known[columns.title_key(role)], title.strip()))
    return ColumnChoice(named)


column_option = click.option(
    "--column",
    "choice",
    metavar="ROLE=HEADER",
    multiple=True,
    callback=_column_choice,
    help=f"Which column of the list, or NIST field, has a role: {', '.join(columns.ROLES)}.",
)


photos_option = click.option(
    "--photos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder with a list's photos, if they are not beside it.",
)


def checked_lists(sources: Sequence[Path], options: ReadOptions) -> list[Preview]:
    """Refuse what would be misread, and say which option would mend it. No photo is opened."""
    with progress_bar() as progress:
        lists = [preview([source], options, progress) for source in sources]
    refusals = [refusal for listed in lists for refusal in listed.refusals]
    for refusal in refusals:
        if not isinstance(refusal, UnmappedColumns):
            raise refusal
    _check_columns(options.columns, [it for listed in lists for it in listed.findings.tables])
    for refusal in refusals:
        if isinstance(refusal, UnmappedColumns):
            raise _asking_for_columns(refusal)
    for listed in lists:
        _check_namesakes(listed.findings.tables, listed.entries)
        for note in (*listed.findings.notes, *_column_hints(listed.findings.tables)):
            warn(note)
    return lists


def _check_columns(choice: ColumnChoice, tables: list[Table]) -> None:
    """A mistyped header must not pass: without its person_id, namesakes would become one."""
    titles = dict.fromkeys(title for table in tables for title in table.titles if title)
    keys = set(map(columns.title_key, titles))
    for role, title in choice.named:
        if columns.title_key(title) not in keys:
            there = f"There are: {', '.join(titles)}." if titles else "It has no columns."
            raise Refusal(f"--column {role}={title}: the source has no such column. {there}")


def _check_namesakes(tables: list[Table], entries: Iterable[ListedPhoto]) -> None:
    """People of one name must not become one while an unmapped column seems to tell them apart."""
    for table in tables:
        title = _likely(table).get(columns.PERSON_ID, "")
        # A bare “ID” as often numbers the rows.
        if columns.PERSON_ID in table.roles or columns.title_key(title) in ("", "id"):
            continue
        numbers: dict[str, str] = {}
        for entry in entries:
            number = entry.details.get(title, "")
            if columns.is_id(number) and numbers.setdefault(entry.subject, number) != number:
                raise Refusal(
                    f"{table.name} gives “{entry.subject}” several values of “{title}”. If they "
                    f"are different people, add: {_options({columns.PERSON_ID: title}, table)}. "
                    "If that column does not number people, give it another title."
                )


def _asking_for_columns(unmapped: UnmappedColumns) -> Refusal:
    table = unmapped.table
    likely = _likely(table)
    if columns.is_complete(likely):
        return Refusal(f"{unmapped} If this is right, add: {_options(likely, table)}")
    return Refusal(f"{unmapped} Name them with --column path=HEADER --column subject=HEADER.")


def _column_hints(tables: list[Table]) -> Iterator[str]:
    """For tables that were read without a column that seems to say who is who."""
    for table in tables:
        if not table.needs_path and not columns.says_who(table.roles):
            yield (
                f"{table.name} do not say which field is the name, so each file is a person of its "
                f"own. To map the fields, add for instance --column subject="
                f"{likely_name_field(table) or 'FIELD'}"
            )
        elif table.needs_path and columns.is_complete(likely := _likely(table)):
            if not columns.is_complete(table.roles):
                yield f"To read {table.name}, add if this is right: {_options(likely, table)}"
            elif columns.PERSON_ID in likely.keys() - table.roles.keys():
                option = _options({columns.PERSON_ID: likely[columns.PERSON_ID]}, table)
                yield f"{table.name} seems to number its people. If so, add: {option}"


def _likely(table: Table) -> Roles:
    remembered = remembered_columns().get(table.kind)
    return remembered or columns.with_likely(table.roles, table.titles, table.rows)


def _options(roles: Roles, table: Table) -> str:
    """Double quotes, which every shell reads, Windows's too."""
    pairs = (f"{role}={title}" for role, title in roles.items() if table.roles.get(role) != title)
    return " ".join(
        f"--column {pair}" if pair.replace("=", "_").isidentifier() else f'--column "{pair}"'
        for pair in pairs
    )
