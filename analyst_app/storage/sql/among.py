"""A list of numbers as one value, so that a statement has one text for lists of any length."""

from typing import Any

from sqlalchemy import Boolean, ColumnElement, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

_FORMS = {
    "sqlite": "{} IN (SELECT value FROM json_each({}))",
    "postgresql": "{} = ANY(CAST(translate({}, '[]', '{{}}') AS integer[]))",
}


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Pass `connection.listed(numbers)` under this name."""
    return _Among(column, bindparam(name)).as_comparison(1, 2)


@compiles(_Among)
def _write(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    parts = (compiler.process(part, **options) for part in element.clauses)
    return _FORMS[compiler.dialect.name].format(*parts)
