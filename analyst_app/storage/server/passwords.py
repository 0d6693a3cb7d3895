"""Passwords in the system's keyring. libpq reads its own password file by itself."""

import keyring
from keyring.errors import KeyringError

from analyst_app.base.errors import Refusal
from analyst_app.storage.server.address import ServerAddress

SERVICE = "analyst-app"


def saved_password(address: ServerAddress) -> str | None:
    try:
        return keyring.get_password(SERVICE, address.account)
    except KeyringError:  # There is no keyring, or it stays locked.
        return None


def save_password(address: ServerAddress, password: str) -> None:
    try:
        keyring.set_password(SERVICE, address.account, password)
    except KeyringError:
        raise Refusal(
            "The password cannot be kept: this computer has no keyring, or it is locked. "
            "Put it in PostgreSQL's password file instead."
        ) from None
