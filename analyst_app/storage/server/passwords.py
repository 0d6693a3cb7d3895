"""Passwords in the system's keyring. libpq reads its own password file by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

import keyring
from keyring.errors import KeyringError

from analyst_app.storage.server.address import ServerAddress

SERVICE = "analyst-app"
_typed: dict[str, str] = {}
"""By account, until the program ends."""


def saved_password(address: ServerAddress) -> str | None:
    try:
        return _typed.get(address.account) or keyring.get_password(SERVICE, address.account)
    except KeyringError:  # There is no keyring, or it stays locked.
        return None


@contextmanager
def trying(address: ServerAddress, password: str) -> Iterator[None]:
    """Connections use it from now on, unless the block fails."""
    _typed[address.account] = password
    try:
        yield
    except BaseException:
        _typed.pop(address.account, None)
        raise


def save_password(address: ServerAddress, password: str) -> bool:
    """False if there is no keyring to take it."""
    try:
        keyring.set_password(SERVICE, address.account, password)
    except KeyringError:
        return False
    _typed.pop(address.account, None)
    return True
