"""Set up a gallery in an empty database: the common tables, and what only a server has."""

from collections.abc import Callable, Sequence
from importlib.resources import files

import psycopg

from analyst_app.base.errors import Refusal
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.seals import SEALED, SEALED_SINCE_FORMAT_2
from analyst_app.storage.server.address import ServerAddress
from analyst_app.storage.server.connection import SCHEMA, ServerConnection
from analyst_app.storage.sql import tables

TURN = int.from_bytes(b"FAga")
"""The advisory lock that writers take turns with."""
_LONGEST_NAME = 52
"""Bytes. The roles are named after the database, and PostgreSQL cuts a name at 63."""
_GUARDED = {
    **dict.fromkeys(("gallery", "people", "crops", "dismissals", "probes"), ()),
    "changes": ("id", *SEALED["change"]),
    "records": ("id", *SEALED["record"], *SEALED_SINCE_FORMAT_2),
    "photos": ("id", *SEALED["photo"]),
}
"""With the columns whose change needs an entry about that very row."""
_UNLOGGED = ("review", "listed_as")
"""They only note how far a job has got."""

_RIGHTS = f"""
SELECT name FROM (VALUES
    ('search', 'log', 'SELECT'), ('edit', 'photos', 'INSERT'), ('erase', 'photos', 'DELETE'),
    ('administer', 'models', 'INSERT'), ('own', 'log', 'TRIGGER')
) AS rights (name, relation, privilege) JOIN pg_class ON relname = relation
WHERE relnamespace = '{SCHEMA}'::regnamespace AND has_table_privilege(pg_class.oid, privilege)"""
_FOREIGN_TABLES = """
SELECT 1 FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') LIMIT 1"""
_TRIGGERS = """
SELECT tgrelid::regclass::text, tgname::text FROM pg_trigger WHERE tgenabled IN ('O', 'A')"""
_MAY_MAKE_ROLES = "SELECT rolsuper OR rolcreaterole FROM pg_roles WHERE rolname = current_user"


def is_set_up(db: ServerConnection) -> bool:
    return bool(db.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", [SCHEMA]).fetchone())


def rights(db: ServerConnection) -> set[str]:
    """By what the user may really do, so that roles can have any name."""
    return {name for (name,) in db.execute(_RIGHTS)}


def missing_guards(db: ServerConnection) -> list[str]:
    """Only the owner can remove one, but so can a restore that went wrong."""
    found = {tuple(row) for row in db.execute(_TRIGGERS)}
    duties = {(table, "logged"): f"changes to the table “{table}” are logged" for table in _GUARDED}
    duties["photos", "followed"] = "templates and samples follow the photos"
    return [
        f"The server no longer makes sure that {duty}."
        for trigger, duty in duties.items()
        if trigger not in found
    ]


def set_up(
    db: ServerConnection, address: ServerAddress, version: int, fill: Callable[[Connection], object]
) -> None:
    """Within one transaction. The guards come last, as a copied gallery brings its own log."""
    _require_suitable(db, address)
    pgvector = _pgvector_schema(db, address)
    db.execute(f"CREATE SCHEMA {SCHEMA}")
    db.create(tables.ALL)
    db.execute(_script("tables").replace(":pgvector", pgvector))
    db.execute(_script("log").replace(":turn", str(TURN)))
    db.set_version(version)
    fill(db)
    db.execute(_script("derived"))
    db.execute(_script("guards"))
    for table, sealed in _GUARDED.items():
        _guard(db, table, sealed)
    db.execute(_script("roles"))
    if db.execute(_MAY_MAKE_ROLES).fetchone()[0]:
        db.execute("CALL make_roles()")


def _guard(db: ServerConnection, table: str, sealed: Sequence[str]) -> None:
    (columns,) = (each.c for each in tables.ALL if each.name == table)
    watched = ", ".join(each.name for each in columns if each.name not in _UNLOGGED)
    db.execute(
        f"CREATE CONSTRAINT TRIGGER logged AFTER INSERT OR DELETE OR UPDATE OF {watched} ON {table}"
        " DEFERRABLE INITIALLY DEFERRED"
        f" FOR EACH ROW EXECUTE FUNCTION require_entry({', '.join(sealed)})"
    )


def _require_suitable(db: ServerConnection, address: ServerAddress) -> None:
    if db.execute(_FOREIGN_TABLES).fetchone():
        raise Refusal(f"{address} is not a gallery. A new one needs an empty database.")
    if db.driver.info.parameter_status("server_encoding") != "UTF8":
        raise Refusal(f"{address} cannot hold every name. Create it with the encoding UTF8.")
    if len(address.name.encode()) > _LONGEST_NAME:
        raise Refusal(f"The name of a gallery's database may be at most {_LONGEST_NAME} bytes.")


def _pgvector_schema(db: ServerConnection, address: ServerAddress) -> str:
    try:
        db.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    except (psycopg.errors.InsufficientPrivilege, psycopg.errors.FeatureNotSupported) as error:
        raise Refusal(
            f"{address} lacks pgvector. Whoever runs the server must install it, "
            "and run CREATE EXTENSION vector in that database."
        ) from error
    where = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
    return str(db.execute(where).fetchone()[0])


def _script(name: str) -> str:
    return files(__package__).joinpath("scripts", f"{name}.sql").read_text("utf-8")
