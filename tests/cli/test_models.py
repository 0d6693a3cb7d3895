import json
import shutil

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Cancelled
from analyst_app.storage.networks import YUNET, active_embedding, active_network, installed
from analyst_app.workflows import network_setup
from analyst_app.workflows.locate import Locator
from tests.support.hub import CONTENT, SOURCE, local_hub
from tests.support.onnx_files import install_untried, pooling_network


@pytest.fixture
def hub(monkeypatch):
    with local_hub(monkeypatch) as server:
        yield server


@pytest.fixture
def states(run):
    def listed():
        rows = json.loads(run("models", "list", "--json").stdout)["models"]
        return {row["name"]: row["state"] for row in rows}

    return listed


def test_nothing_is_installed_at_first(states):
    assert states() == {"YuNet": "Not installed", "SFace": "Not installed"}
    assert active_network() is None
    assert Locator.load().detector.name == "cascade"


def test_download_installs_once_and_sends_nothing_of_the_users(run, hub, states, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert states() == {"SFace": "Not installed"}
    assert hub.requests == []
    assert run("models", "download").stdout == "Installed SFace.\n"
    assert "already" in run("models", "download").stdout
    assert active_network().name == "SFace"
    paths = [f"/{SOURCE.repository}/resolve/main/{SOURCE.file}", "/storage"]
    assert [path for path, _ in hub.requests] == paths
    assert "made-up" not in str(hub.requests)


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (403, CONTENT, "403 Forbidden"),
        (200, CONTENT[:50], "could not be downloaded"),
        (200, CONTENT[::-1], "SHA-256 differs"),
        (200, CONTENT * 3, "SHA-256 differs"),
    ],
    ids=["refused", "cut short", "wrong", "too long"],
)
def test_a_failed_download_leaves_nothing(run, hub, home, status, content, cause):
    hub.status, hub.content = status, content
    result = run("models", "download")
    assert result.exit_code == 1
    assert cause in result.stderr
    assert list(home.rglob("*")) == []


def test_a_cancelled_download_leaves_nothing(hub):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        network_setup.download(SOURCE, cancel)
    assert installed() == []


def test_a_damaged_copy_is_never_used_and_download_repairs_it(run, hub, states):
    run("models", "download")
    active_embedding().path.write_bytes(pooling_network(cells=7))
    assert states() == {"SFace": "Damaged"}
    with pytest.raises(Refusal, match="SFace is missing or damaged"):
        active_network()
    run("models", "download")
    assert active_network().name == "SFace"


def test_yunet_is_known_by_its_hash_in_a_folder(run, networks, tmp_path, states):
    shutil.copy(networks / YUNET.file, tmp_path / "детектор.bin")
    (tmp_path / "notes.txt").write_text("other files are left alone")
    assert run("models", "add", tmp_path).stdout == "Installed YuNet.\n"
    assert states()["YuNet"] == "In use"
    assert Locator.load().detector.name == "yunet"
    assert active_network() is None


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("own.onnx", CONTENT, (), "cannot tell faces apart"),
        (SOURCE.file, CONTENT, ("--preset", "sface"), "partial download"),
        ("own.onnx", b"", ("--preset", "sface"), "empty"),
        ("own.onnx", b"text", ("--preset", "sface"), "cannot be loaded"),
    ],
    ids=["no face network", "not the published file", "empty", "not a network"],
)
def test_a_wrong_file_is_refused_by_name(run, tmp_path, name, content, options, cause):
    (tmp_path / name).write_bytes(content)
    result = run("models", "add", tmp_path / name, *options)
    assert result.exit_code == 1
    assert name in result.stderr
    assert cause in result.stderr
    assert installed() == []


def test_the_last_network_added_or_chosen_is_in_use(run, states, home):
    install_untried("a.onnx", pooling_network(), "arcface")
    install_untried("b.onnx", pooling_network(cells=7), "arcface")
    assert (states()["a.onnx"], states()["b.onnx"]) == ("Installed", "In use")
    run("models", "use", "A.onnx")
    assert active_network() is active_network()
    assert active_network().name == "a.onnx"
    run("models", "remove", "a.onnx")
    assert active_network().name == "b.onnx"
    assert list(home.rglob("*.onnx")) == [active_embedding().path]
    assert run("models", "use", "a.onnx").exit_code == 1


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        (
            '{"version": 1, "networks": [{"name": "", "sha256": "../x", "preset": "sface"}]}',
            "damaged",
        ),
        ('{"version": 3}', "newer"),
    ],
)
def test_an_unreadable_index_is_refused_by_name(run, home, index, cause):
    (home / "networks").mkdir()
    (home / "networks" / "installed.json").write_text(index)
    result = run("models", "list")
    assert result.exit_code == 1
    assert "installed.json" in result.stderr
    assert cause in result.stderr
