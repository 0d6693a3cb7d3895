import shutil
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.storage.gallery import Gallery, ServerAddress
from analyst_app.storage.gallery.formats import FORMAT
from analyst_app.workflows.gallery.creation import connect_to_gallery
from tests.support import crowd
from tests.support.server import PASSWORD, Server


@pytest.fixture
def guarded(server, address):
    """For a user whom the server asks for a password."""
    return server.with_password(server.member(address, "edit"))


def test_a_password_comes_from_libpqs_file(guarded, opened, tmp_path, monkeypatch, keys):
    monkeypatch.setenv("PGPASSFILE", str(file := tmp_path / "pgpass"))
    with pytest.raises(Refusal, match=r"cannot be reached: .*keyring"):
        opened(guarded)
    file.touch(0o600)
    file.write_text(f"*:*:*:{guarded.user}:{PASSWORD}")
    assert opened(guarded).state().people == 5


def test_a_password_is_kept_in_the_keyring_and_nowhere_else(guarded, opened, keys, home):
    with pytest.raises(Refusal, match="password authentication failed") as refused:
        connect_to_gallery(guarded, "not-this-one", False)
    assert "not-this-one" not in str(refused.value) and keys == {}
    connect_to_gallery(guarded, PASSWORD, False)[0].close()
    assert keys == {("analyst-app", guarded.account): PASSWORD}
    assert opened(guarded).state().people == 5 and list(home.iterdir()) == []


def test_with_no_keyring_a_password_lasts_until_the_program_ends(guarded, opened, monkeypatch):
    from keyring.backends.fail import Keyring

    monkeypatch.setattr("keyring.core.get_keyring", Keyring)
    gallery, warning = connect_to_gallery(guarded, PASSWORD, False)
    gallery.close()
    assert "until you quit" in warning and opened(guarded).state().people == 5


def test_as_another_machine_a_server_without_tls_is_refused(address, opened, monkeypatch):
    monkeypatch.setattr(ServerAddress, "is_local", False)
    monkeypatch.setenv("PGSSLMODE", "disable")
    with pytest.raises(Refusal, match="must offer TLS"):
        opened(address)


@pytest.mark.on_server
def test_as_another_machine_only_the_right_certificate_is_trusted(server, tmp_path, monkeypatch):
    def certificate(folder, name):
        request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext"
        files = ["-keyout", folder / f"{name}.key", "-out", folder / f"{name}.crt"]
        openssl = shutil.which("openssl", path=server.programs) or "openssl"
        command = [openssl, *request.split(), "subjectAltName=IP:127.0.0.1", *files]
        subprocess.run(command, check=True, capture_output=True)
        return folder / f"{name}.key", folder / f"{name}.crt"

    with closing(Server()) as secure:
        (key, own), (_, other) = certificate(secure.folder, "own"), certificate(tmp_path, "other")
        secure.give(key)
        secure.kill()
        secure.start("ssl=on", f"ssl_key_file={key}", f"ssl_cert_file={own}")
        address = secure.database()
        with monkeypatch.context() as patch:
            patch.setattr(ServerAddress, "is_local", False)
            Gallery.create(replace(address, options=(("sslrootcert", str(own)),))).close()
            for host, trusted in (("127.0.0.1", other), ("localhost", own)):
                with pytest.raises(Refusal, match="certificate"):
                    options = (("sslrootcert", str(trusted)),)
                    Gallery.open(replace(address, host=host, options=options))


def test_only_an_empty_database_is_set_up_and_only_by_enrolling(server):
    address = server.database()
    with pytest.raises(Refusal, match="nothing has been enrolled"):
        Gallery.open(address)
    server.sql("DROP EXTENSION vector", address.name)
    with pytest.raises(Refusal, match="lacks pgvector"):
        Gallery.create(address)
    server.sql("CREATE TABLE public.payroll (id int)", address.name)
    with pytest.raises(Refusal, match="needs an empty database"):
        Gallery.create(address)
    with pytest.raises(Refusal, match='"absent" does not exist'):
        Gallery.create(replace(address, name="absent"))


def test_the_owner_migrates_it_by_the_formats_own_steps(server, address, opened, monkeypatch):
    def step(db, progress):
        db.execute("ALTER TABLE people ADD COLUMN nickname TEXT")

    old = opened(address)
    with monkeypatch.context() as patch:
        later = replace(FORMAT, steps=(*FORMAT.steps, step))
        patch.setattr("analyst_app.storage.server.store.FORMAT", later)
        with pytest.raises(Refusal, match="Its owner must open it"):
            opened(server.member(address, "administer"))
        assert opened(address).latest_events(1)[0].action == "format raised"
    with pytest.raises(Refusal, match="another format"):
        crowd.add(old, [9])
    with pytest.raises(Refusal, match="newer version"):
        opened(address)
