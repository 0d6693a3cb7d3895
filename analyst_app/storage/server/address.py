"""Where a gallery is: a folder, or a `postgresql://` URL that never holds a password."""

import ipaddress
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from analyst_app.base.errors import Refusal

FORM = "postgresql://user@host/database"
_SCHEME = re.compile(r"\s*postgres(ql)?(\+\w+)?:/", re.IGNORECASE)
_OPTIONS = (
    *("host", "port", "user", "passfile", "connect_timeout", "application_name"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslcrl", "channel_binding", "require_auth"),
)
"""Others, such as `hostaddr` and `service`, could lead to another machine than the one named."""
_VERIFIED = "verify-full"


@dataclass(frozen=True)
class ServerAddress:
    host: str
    """A name, an IP address or the folder of a socket. Empty for libpq's usual socket."""
    port: str
    user: str
    name: str
    """The database's, which is the gallery's too."""
    options: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, url: str) -> Self:
        """No refusal repeats any of the text, in case a password is in it."""
        malformed = Refusal(f"That is not the address of a gallery. Write it like {FORM}.")
        if re.search(r"//.*:.*@|[?&]\w*password", unquote(url), re.IGNORECASE | re.DOTALL):
            raise Refusal(
                "A server's address must not hold a password, because addresses are remembered "
                "and recorded. Keep it in the system's keyring or in PostgreSQL's password file."
            )
        try:
            parts = urlsplit(url.strip())
            options = dict(parse_qsl(parts.query.replace("+", "%2B"), strict_parsing=True))
            port = options.pop("port", str(parts.port or ""))
        except ValueError:
            raise malformed from None
        if not set(options) <= set(_OPTIONS):
            raise Refusal(f"A server's address may set only {', '.join(_OPTIONS)}.")
        host = options.pop("host", unquote(parts.hostname or "")) or os.environ.get("PGHOST", "")
        user, name = options.pop("user", unquote(parts.username or "")), unquote(parts.path[1:])
        plain = (host + user + name).isprintable() and re.fullmatch("[0-9]*", port)
        if not (name and plain and "://" in url) or "," in host or parts.fragment:
            raise malformed
        address = cls(host, port, user, name, tuple(sorted(options.items())))
        if not address.is_local and options.get("sslmode", _VERIFIED) != _VERIFIED:
            raise Refusal(
                "A server on another machine needs verified TLS. "
                f"Leave sslmode out of its address, or set it to {_VERIFIED}."
            )
        return address

    def __str__(self) -> str:
        user = self.user and f"{quote(self.user, safe='')}@"
        port = self.port and f":{self.port}"
        bracketed = ":" in self.host and not self._is_socket
        host = f"[{self.host}]" if bracketed else quote(self.host, safe="")
        query = urlencode(self.options, safe="/", quote_via=quote)
        return f"postgresql://{user}{host}{port}/{quote(self.name, safe='')}{query and '?'}{query}"

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self._is_socket or self.host == "localhost"

    @property
    def server(self) -> str:
        """In words."""
        return "this computer" if self._is_socket else self.host

    @property
    def account(self) -> str:
        """What the keyring files its password under."""
        return f"{self.user}@{self.host}:{self.port or 5432}"

    def parameters(self) -> dict[str, str]:
        """For libpq. They outrank its environment, so that cannot reroute or weaken them."""
        named = {"port": self.port, "user": self.user}
        return {
            "connect_timeout": "10",
            "application_name": "Face Analyst",
            **{name: value for name, value in named.items() if value},
            **dict(self.options),
            **({} if self.is_local else {"sslmode": _VERIFIED, "gssencmode": "disable"}),
            **{"host": self.host, "hostaddr": "", "dbname": self.name},
        }

    @property
    def _is_socket(self) -> bool:
        return not self.host or self.host.startswith("/")


Location = Path | ServerAddress


def is_address(text: str) -> bool:
    return bool(_SCHEME.match(text))


def located(text: str) -> Location:
    """The reverse of `str`."""
    return ServerAddress.parse(text) if is_address(text) else Path(text)
