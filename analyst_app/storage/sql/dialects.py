"""The few expressions that SQLite and PostgreSQL spell differently."""

from typing import Any, ClassVar

from sqlalchemy import Boolean, ColumnElement, FromClause, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _Spelt(FunctionElement[Any]):
    inherit_cache = True
    sqlite: ClassVar[str]
    postgresql: ClassVar[str]


@compiles(_Spelt)
def _write(element: _Spelt, compiler: SQLCompiler, **options: Any) -> str:
    options.pop("asfrom", None)
    parts = (compiler.process(part, **options) for part in element.clauses)
    form: str = getattr(element, compiler.dialect.name)
    return form.format(*parts)


class _Among(_Spelt):
    type = Boolean()
    sqlite = "{} IN (SELECT value FROM json_each({}))"
    postgresql = "{} = ANY(CAST(translate({}, '[]', '{{}}') AS integer[]))"


class _Bytewise(_Spelt):
    sqlite = "{}"
    postgresql = '{} COLLATE "C"'


class _JsonValue(_Spelt):
    type = Text()
    sqlite = """json_extract({}, '$."' || {} || '"')"""
    postgresql = "(CAST({} AS json) ->> CAST({} AS text))"


class _JsonCells(_Spelt):
    sqlite = "json_each({}) AS cell"
    postgresql = "json_each_text(CAST({} AS json)) AS cell"


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Pass `connection.listed(numbers)` under this name, so that any length has one text."""
    return _Among(column, bindparam(name)).as_comparison(1, 2)


def bytewise(text: ColumnElement[str]) -> ColumnElement[str]:
    """In SQLite's order, whatever the server's language."""
    return _Bytewise(text)


def json_value(document: ColumnElement[str], key: ColumnElement[str]) -> ColumnElement[str]:
    """The key may have no quote or backslash."""
    return _JsonValue(document, key)


def json_cells(document: ColumnElement[str]) -> FromClause:
    """A table `cell` of an object's `key` and `value`."""
    return _JsonCells(document)
