import errno
import json

import pytest

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.failure_log import MAX_BYTES, failure_log
from tests.support.system import is_private


def caught(work, *arguments):
    with pytest.raises(Exception) as raised:
        work(*arguments)
    return raised.value


def fail_as(name, depth=0):
    if depth:
        fail_as(name, depth - 1)
    raise type(name, (Exception,), {})


def mishandle(photo):
    members = [caught(json.loads, "Okafor"), caught(photo.read_bytes), KeyError("Okafor")]
    members.append(caught(compile, "Okafor Okafor", str(photo), "exec"))
    members.append(caught(exec, compile("Okafor", str(photo), "exec"), {}))
    error = RuntimeError(f"{photo} shows Okafor")
    error.add_note("Seen with Okafor")
    raise error from ExceptionGroup("Okafor's photos", members)


def test_the_log_says_where_it_failed_and_nothing_of_the_evidence(tmp_path):
    sentence = describe(caught(mishandle, tmp_path / "Okafor" / "still.jpg"))
    assert sentence == (
        f"Something unexpected went wrong. It is recorded in the failure log, {failure_log()}."
    )
    log = failure_log().read_text()
    for kept in ("RuntimeError", "in mishandle", "json.decoder, line", "FileNotFound", "Syntax"):
        assert kept in log
    for private in ("Okafor", "still", "/", "\\"):
        assert private not in log


def test_only_its_owner_can_read_it(home):
    home.rmdir()
    describe(ValueError())
    assert is_private(home) and is_private(failure_log())


def test_the_oldest_failures_make_room():
    for number in range(60):
        describe(caught(fail_as, f"Fault{number}", 200))
    log = failure_log().read_text()
    assert len(log) == MAX_BYTES
    assert log.index("Fault59") < log.index("Fault40") and "Fault0" not in log


def test_a_failure_that_repeats_stands_once():
    for name in ("Rare", *["Common"] * 5):
        describe(caught(fail_as, name))
    log = failure_log().read_text()
    assert (log.count("Rare"), log.count("Common")) == (1, 1)


def test_errors_that_cause_each_other_are_logged_once_each():
    first, second = KeyError(), IndexError()
    first.__cause__, second.__cause__ = second, first
    describe(first)
    assert failure_log().read_text().count("Error") == 2


def test_a_problem_with_a_known_cause_is_only_explained():
    assert describe(Refusal("No face.")) == "No face."
    assert describe(OSError(errno.ENOSPC, "Disk full", "a.jpg")) == "a.jpg: Disk full."
    assert not failure_log().exists()


def test_a_log_that_cannot_be_written_is_not_promised():
    failure_log().mkdir()
    sentence = describe(ValueError("Okafor"))
    assert "could not be logged" in sentence and "Okafor" not in sentence
