import pytest

from analyst_app.base.access import may_write
from analyst_app.base.errors import Refusal
from analyst_app.base.private import make_private_folder, open_private, write_private
from tests.support.system import is_private, only_on_windows


def test_files_are_private_even_in_a_folder_that_is_not(tmp_path):
    (public := tmp_path / "public").mkdir()
    (public / "replaced").write_bytes(b"old")
    write_private(public / "replaced", b"new")
    for content in (b"first", b"F"):
        with open_private(public / "in place") as file:
            file.write(content)
    found = {path.name: (path.read_bytes(), is_private(path)) for path in public.iterdir()}
    assert found == {"replaced": (b"new", True), "in place": (b"First", True)}


def test_a_folder_that_exists_is_made_private(tmp_path):
    (folder := tmp_path / "Müller & 王").mkdir()
    make_private_folder(folder)
    assert is_private(folder) and may_write(folder)


def test_a_missing_folder_is_named_with_the_cause(tmp_path):
    assert not may_write(tmp_path / "missing")
    with pytest.raises(Refusal, match=r"list\.csv cannot be written: \w.*\w\.$"):
        write_private(tmp_path / "missing" / "list.csv", b"")


@only_on_windows
@pytest.mark.parametrize(("code", "writable"), [(5, False), (19, False), (32, True)])
def test_a_write_blocker_is_told_from_a_program_that_holds_the_file(
    tmp_path, monkeypatch, code, writable
):
    monkeypatch.setattr("analyst_app.base.windows_files._try_opening", lambda *_: code)
    assert may_write(tmp_path) == writable
