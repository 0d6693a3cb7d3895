import threading

import pytest

from analyst_app.base.failure_log import failure_log
from analyst_app.cli import main, verify


def fail(*_, **__):
    raise KeyError("Okafor")


def fail_in_a_thread(**_):
    thread = threading.Thread(target=fail, name="Okafor")
    thread.start()
    thread.join()


def assert_plain_and_logged(result):
    assert result.stderr.startswith("Error: Something unexpected went wrong.")
    assert str(failure_log()) in result.stderr
    log = failure_log().read_text()
    assert "KeyError" in log and "Okafor" not in log + result.stderr


@pytest.mark.parametrize(("fault", "status"), [(fail, 1), (fail_in_a_thread, 0)])
def test_an_unexpected_error_is_a_sentence_and_a_trace(run, monkeypatch, tmp_path, fault, status):
    monkeypatch.setattr(verify.command, "callback", fault)
    result = run("verify", tmp_path)
    assert result.exit_code == status
    assert_plain_and_logged(result)


def test_so_is_a_command_that_cannot_be_loaded_for_the_help_page(run, monkeypatch):
    monkeypatch.setattr(main._Commands, "get_command", fail)
    assert_plain_and_logged(run("--help"))
