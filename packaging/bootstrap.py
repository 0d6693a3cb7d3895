"""Set Face Analyst up in .venv, then run something with it. Needs only Python 3.11 or newer.

python3 packaging/bootstrap.py               open the demo
python3 packaging/bootstrap.py test [ARGS]   run the tests; ARGS go to pytest
python3 packaging/bootstrap.py check         check style, format, types and imports
python3 packaging/bootstrap.py build         make the stand-alone folder, dist/face-analyst

ANALYST_APP_VENV names a folder to use in place of .venv.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = Path(os.environ.get("ANALYST_APP_VENV") or ROOT / ".venv").absolute()
SCRIPTS = VENV / ("Scripts" if sys.platform == "win32" else "bin")

TASKS = {
    "demo": [["analyst-app", "demo"]],
    "test": [["pytest", "-n", "auto"]],
    "check": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "build": [["pyinstaller", "--noconfirm", "packaging/face-analyst.spec"]],
}

# What Qt's wheels link to but do not carry, and Debian's package for each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an old Python meets first.
        sys.exit(f"Face Analyst needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    task, *passed_on = arguments or ["demo"]
    if task not in TASKS or (passed_on and task != "test"):
        print(__doc__, file=sys.stderr)
        return 0 if task in ("-h", "--help") else 2
    if sys.platform == "linux" and task != "check":
        provide_qt_libraries()
    make_venv()
    install("demo,dev,server,build" if task == "build" else "demo,dev,server")
    # Every check runs, so that one attempt shows all there is to fix.
    statuses = [run([str(SCRIPTS / tool), *words, *passed_on]) for tool, *words in TASKS[task]]
    return max(statuses, key=abs)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(command: list[str]) -> int:
    return subprocess.call(command, cwd=ROOT)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries() -> None:
    """Their absence stops nothing here: the command line works without a window."""
    missing = [library for library in QT_LIBRARIES if not loads(library)]
    if missing and not shutil.which("apt-get"):
        say(f"The window needs these libraries from your package manager: {' '.join(missing)}")
    elif missing:
        apt_install([QT_LIBRARIES[library] for library in missing], "The window")


def as_root() -> list[str] | None:
    """What to put before a command to run it as root, or None if that would take a password."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    sudo = ["sudo", "-n"]
    allowed = (
        shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode
    )
    return sudo if allowed else None


def apt_install(packages: list[str], purpose: str) -> bool:
    """Install Debian packages if that is allowed, and otherwise say how to."""
    command, root = ["apt-get", "install", "-y", "--no-install-recommends", *packages], as_root()
    if root is not None:
        say(f"{purpose} needs {', '.join(packages)}. Installing.")
        run([*root, "apt-get", "-qq", "update"])
        if run([*root, "env", "DEBIAN_FRONTEND=noninteractive", *command, "-qq"]) == 0:
            return True
    say(f"{purpose} needs system packages. Install them with:\n")
    say(f"    sudo apt-get update && sudo {shlex.join(command)}\n")
    return False


def make_venv() -> None:
    if shutil.which("pip", path=SCRIPTS) and shutil.which("python", path=SCRIPTS):
        return
    # Debian leaves the part of venv that installs pip to a package of its own.
    if not importlib.util.find_spec("ensurepip") and shutil.which("apt-get"):
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        if not apt_install([package], "Making .venv"):
            sys.exit(1)
    say(f"Making {VENV}")
    if run([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit(f"{VENV} could not be made; the reason is above.")


def install(extras: str) -> None:
    """Once for each state of pyproject.toml, so later runs are quick and need no network."""
    stamp = VENV / f"installed-{extras}"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say("Installing Face Analyst and its libraries. The first time takes a minute or two.")
    pip = [str(SCRIPTS / "python"), "-m", "pip", "install", "--disable-pip-version-check"]
    if run([*pip, "--quiet", "--editable", f".[{extras}]"]):
        sys.exit("The installation failed; the reason is above. Run this again to carry on.")
    stamp.write_text(wanted)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
