import subprocess
import sys

from sqlalchemy import ClauseElement, Table
from sqlalchemy.dialects import postgresql
from sqlalchemy.schema import CreateIndex, CreateTable

from analyst_app.storage import sql


def statements():
    for value in (*vars(sql.gallery).values(), *vars(sql.log).values()):
        for each in value.values() if isinstance(value, dict) else [value]:
            if isinstance(each, ClauseElement) and not isinstance(each, Table):
                yield each
    yield sql.gallery.people_matching(2, True)
    for table in sql.tables.ALL:
        yield CreateTable(table)
        yield from map(CreateIndex, table.indexes)


def test_the_schema_and_every_statement_compile_for_postgresql():
    texts = [str(each.compile(dialect=postgresql.dialect())) for each in statements()]
    assert len(texts) > 80
    assert all(word in "".join(texts) for word in ("string_agg", "BYTEA", "SERIAL"))
    assert not any(word in "".join(texts) for word in ("group_concat", "AUTOINCREMENT", "ROWID"))


def test_importing_storage_does_not_import_sqlalchemy():
    script = "import sys, analyst_app.storage.gallery, analyst_app.storage.case\n"
    subprocess.run([sys.executable, "-c", script + "exit('sqlalchemy' in sys.modules)"], check=True)
