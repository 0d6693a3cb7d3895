"""Each other computer is a process of its own, which goes by another name."""

import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery

pytestmark = pytest.mark.in_folder

_HOLD = """
import pathlib, platform, sys
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
kind, folder, name = sys.argv[1:]
if name:
    platform.node = lambda: name
opened = globals()[kind].open(pathlib.Path(folder))
print("open", flush=True)
sys.stdin.read()
opened.close()
"""


@contextmanager
def held(kind, folder, computer=""):
    command = [sys.executable, "-c", _HOLD, kind.__name__, str(folder), computer]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"open"
        yield holder


@pytest.fixture
def gallery(tmp_path):
    Gallery.create(tmp_path / "gallery").close()
    return tmp_path / "gallery"


def test_a_gallery_waits_until_the_other_computer_has_closed_it(gallery):
    with held(Gallery, gallery, "desk-2"), pytest.raises(Refusal, match="on another computer"):
        Gallery.open(gallery)
    with closing(Gallery.open(gallery)) as opened:
        assert opened.state().people == 0


def test_a_case_waits_too_but_not_for_a_computer_that_crashed(tmp_path):
    Case.create(tmp_path / "case").close()
    with held(Case, tmp_path / "case", "desk-2") as holder:
        with pytest.raises(Refusal, match=r"The case .* is open on another computer"):
            Case.open(tmp_path / "case")
        holder.kill()
    with closing(Case.open(tmp_path / "case")) as opened:
        assert opened.writable


def test_two_programs_of_one_computer_share_a_gallery(gallery):
    with held(Gallery, gallery), closing(Gallery.open(gallery)) as opened:
        assert opened.state().people == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes.")
def test_a_turn_never_shuts_out_colleagues_whom_the_owner_let_in(gallery):
    (gallery / "gallery.db").chmod(0o660)
    (gallery / ".computer").chmod(0o440)
    with held(Gallery, gallery, "desk-2"):
        assert (gallery / ".computer").stat().st_mode & 0o777 == 0o660
