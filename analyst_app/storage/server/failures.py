"""What went wrong with a server, in a sentence."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

from analyst_app.base.errors import Refusal, Unreachable
from analyst_app.storage.connection import Damaged
from analyst_app.storage.server.address import ServerAddress


@contextmanager
def explained(address: ServerAddress) -> Iterator[None]:
    place = f"The gallery {address}"
    try:
        yield
    except (Damaged, errors.DataCorrupted, errors.IndexCorrupted) as error:
        raise Refusal(f"{place} is damaged ({_said(error)}). Restore it from a backup.") from error
    except (errors.LockNotAvailable, errors.DeadlockDetected) as error:
        raise Refusal(f"{place} is being changed by another program. Try again later.") from error
    except (errors.UndefinedTable, errors.UndefinedFunction) as error:
        raise Unreachable(
            f"{place} is no longer open to you ({_said(error)}). Ask its administrator."
        ) from error
    except errors.DiskFull as error:
        raise Refusal(f"{place} cannot be written: the server's disk is full.") from error
    except errors.InsufficientPrivilege as error:
        raise Refusal(
            f"{place} does not let you do that ({_said(error)}). Ask its administrator."
        ) from error
    except psycopg.Error as error:
        if _is_lost(error):
            raise Unreachable(
                f"The connection to {address} was lost. Each change is saved whole or not at all. "
                "Try again when the server is back: a job carries on from what was saved."
            ) from error
        if error.sqlstate is None:
            raise
        raise Refusal(f"{place} refused: {_said(error)}.") from error


def unreachable(address: ServerAddress, error: psycopg.Error) -> Refusal:
    """libpq's own words, which never hold a password, with what to do about them."""
    said = _said(error).rpartition("failed: ")[2].removeprefix("FATAL:").strip()
    advice = ""
    if wants_password(error):
        said = "it needs a password" if "no password" in said else said
        advice = (
            f" Keep the password of {address.account} in the system's keyring, "
            "or in PostgreSQL's password file."
        )
    elif "certificate" in said or "SSL" in said:
        advice = (
            " A server on another machine must offer TLS, with a certificate for that name "
            "from an authority that this computer trusts."
        )
    return Unreachable(f"The gallery {address} cannot be reached: {said}.{advice}")


def wants_password(error: psycopg.Error) -> bool:
    attempt = error.pgconn
    return bool(attempt and attempt.needs_password) or "password" in _said(error)


def _is_lost(error: psycopg.Error) -> bool:
    """No word from the server, a broken link, a shutdown, or a writer who was too slow."""
    if error.sqlstate is None:
        return isinstance(error, psycopg.OperationalError)
    return error.sqlstate.startswith(("08", "57P", "25P03"))


def _said(error: Exception) -> str:
    """The first line alone: later ones may quote a row."""
    return str(error).partition("\n")[0].rstrip(".")
