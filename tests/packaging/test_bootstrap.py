"""The bootstrap script's decisions, with the commands that it would run only recorded."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = ROOT / "packaging" / "bootstrap.py"


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("bootstrap", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.VENV, module.commands = tmp_path, tmp_path / ".venv", []
    module.VENV.mkdir()
    (tmp_path / "pyproject.toml").write_text("one")
    module.run = lambda command: module.commands.append(command) or 0
    module.loads = lambda library: True
    monkeypatch.setattr(module.shutil, "which", lambda name, path=None: name)
    return module


def test_it_installs_once_until_the_project_file_changes(bootstrap):
    def installs():
        assert bootstrap.main([]) == 0
        return sum("pip" in command for command in bootstrap.commands)

    assert (installs(), installs()) == (1, 1)
    assert bootstrap.commands[-1] == [str(bootstrap.SCRIPTS / "analyst-app"), "demo"]
    (bootstrap.ROOT / "pyproject.toml").write_text("two")
    assert installs() == 2


def test_a_failed_installation_is_tried_again(bootstrap):
    bootstrap.run = lambda command: 1
    for _ in range(2):
        with pytest.raises(SystemExit, match="installation failed"):
            bootstrap.main([])


def test_further_arguments_go_to_pytest(bootstrap):
    bootstrap.main(["test", "-k", "two words"])
    assert bootstrap.commands[-1] == [
        str(bootstrap.SCRIPTS / "pytest"),
        "-n",
        "auto",
        "-k",
        "two words",
    ]


@pytest.mark.parametrize("status", [1, -9])
def test_one_failed_check_fails_the_task_and_the_rest_still_run(bootstrap, status):
    ran = []
    bootstrap.run = lambda command: ran.append(command) or status * ("format" in command)
    assert bootstrap.main(["check"]) == status
    assert [Path(command[0]).name for command in ran[-4:]] == [
        "ruff",
        "ruff",
        "mypy",
        "lint-imports",
    ]


@pytest.mark.parametrize("root", [[], ["sudo", "-n"], None])
def test_missing_libraries_are_installed_or_the_command_is_printed(bootstrap, capsys, root):
    bootstrap.loads = lambda library: library != "libxcb-cursor.so.0"
    bootstrap.as_root = lambda: root
    bootstrap.provide_qt_libraries()
    command = "apt-get install -y --no-install-recommends libxcb-cursor0"
    if root is None:
        assert bootstrap.commands == []
        assert f"sudo {command}\n" in capsys.readouterr().err
    else:
        assert bootstrap.commands[-1][: len(root)] == root
        assert command in " ".join(bootstrap.commands[-1])


def test_the_manual_lists_every_system_library(bootstrap):
    manual = (ROOT / "docs" / "install.md").read_text(encoding="utf-8").split()
    assert set(bootstrap.QT_LIBRARIES.values()) <= set(manual)


def test_a_wrong_call_gets_the_usage_from_a_bare_python():
    done = subprocess.run(
        [sys.executable, "-I", "-S", SCRIPT, "tset"], capture_output=True, text=True
    )
    assert (done.returncode, "ARGS go to pytest" in done.stderr) == (2, True)


def test_ci_holds_each_dependency_at_its_floor_and_refuses_one_with_none(tmp_path):
    def floors(*dependencies):
        (tmp_path / "pyproject.toml").write_text(f"project.dependencies = {list(dependencies)}")
        command = [sys.executable, ROOT / ".ci" / "floors.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert floors("a-b>=1.2,!=1.3", "c[d]<9,>=4").stdout.split() == ["a-b==1.2", "c==4"]
    assert floors("f>=2; os_name == 'nt'").stdout.strip() == "f==2; os_name == 'nt'"
    assert "states no floor" in floors("e; python_version >= 3").stderr
