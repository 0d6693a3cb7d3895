"""Nothing here connects anywhere."""

import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.storage.gallery import Gallery, ServerAddress, located

texts = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters=":"), max_size=8)


@given(st.sampled_from(["", "db.example", "::1", "/run/postgresql"]), texts, texts.filter(bool))
def test_an_address_is_read_as_it_is_written(host, user, name):
    address = ServerAddress(host, "5433", user, name, (("sslrootcert", "/my certs/a+b.crt"),))
    assert located(str(address)) == address


def test_anything_else_is_a_folder():
    assert located("postgresql") == Path("postgresql")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://db.example/lab",
        "postgres://192.0.2.1/lab",
        "postgresql://localhost.example/lab",
        "postgresql://localhost/lab?host=db.example",
        "postgresql:///lab",
    ],
)
def test_another_machine_needs_verified_tls_whatever_the_environment_says(url, monkeypatch):
    monkeypatch.setenv("PGHOST", "db.example")
    monkeypatch.setenv("PGSSLMODE", "disable")
    used = located(url).parameters()
    assert (used["sslmode"], used["gssencmode"], used["hostaddr"]) == ("verify-full", "disable", "")
    for weaker in ("disable", "prefer", "require", "verify-ca"):
        with pytest.raises(Refusal, match="needs verified TLS"):
            located(f"{url}{'&' if '?' in url else '?'}sslmode={weaker}")


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:5433", "[::1]", "%2Frun%2Fpostgresql"])
def test_this_computer_needs_none(host):
    assert "sslmode" not in located(f"postgresql://{host}/lab").parameters()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@localhost/lab",
        "postgresql://ann:hunter2/#?@localhost/lab",
        "postgresql://ann%3Ahunter2@localhost/lab",
        "postgresql://ann:hunter2/lab",
        "postgresql:/ann:hunter2@localhost/lab",
        "postgresql://localhost/lab?password=hunter2",
        "postgresql://localhost/lab?ssl%70assword=hunter2",
        "postgresql://localhost/lab?hostaddr=hunter2",
        "postgresql://localhost/lab?service=hunter2",
        "postgresql://localhost,hunter2/lab",
        "postgresql://hunter2",
    ],
)
def test_a_password_or_a_detour_is_refused_and_not_repeated(url, run):
    with pytest.raises(Refusal, match="address"):
        located(url)
    for words in ([url], ["verify", url], ["enroll", url, "photos"], ["copy", "gallery", url]):
        result = run(*words)
        assert result.exit_code and "address" in result.stderr and "hunter2" not in result.output


def test_without_the_driver_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "analyst_app.storage.server.store", None)
    with pytest.raises(Refusal, match="its extra “server”"):
        Gallery.open(located("postgresql://localhost/lab"))
