"""The networks installed on this machine. Each file is named by its hash, and checked on use."""

import hashlib
import io
import json
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.private import make_private_folder, write_private
from analyst_app.faces.detection.yunet import YuNet
from analyst_app.recognition.methods.embedding.onnx_network import (
    PRESETS,
    OnnxNetwork,
    open_detector,
)
from analyst_app.recognition.models import Network

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Installed:
    name: str
    sha256: str
    preset: str | None
    """An embedding network's input scaling. The detector has none."""

    @property
    def path(self) -> Path:
        return _folder() / f"{self.sha256}.onnx"


@dataclass(frozen=True)
class Published:
    """A network that we know by its hash, and where its authors publish it."""

    network: Installed
    repository: str
    file: str
    size: int
    licence: str


YUNET = Published(
    Installed("YuNet", "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4", None),
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    232_589,
    "MIT",
)
SFACE = Published(
    Installed("SFace", "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79", "sface"),
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec.onnx",
    38_696_353,
    "Apache-2.0",
)
PUBLISHED = (YUNET, SFACE)


def installed() -> list[Installed]:
    """Every installed network. Of the embedding networks, the first is in use."""
    return list(_entries())


def is_untested(network: Installed) -> bool:
    """Whether its preset was taken on trust, as it was until version 2 of the index."""
    return not _entries().get(network, True)


def active_embedding() -> Installed | None:
    return next((network for network in installed() if network.preset), None)


def active_network() -> Network | None:
    """The embedding network in use. The same object comes back until that changes."""
    network = active_embedding()
    return _embedding(network, network.path) if network else None


def installed_yunet() -> YuNet | None:
    return _yunet(YUNET.network.path) if YUNET.network in installed() else None


def is_intact(network: Installed) -> bool:
    try:
        checked_content(network)
    except Refusal:
        return False
    return True


def install(network: Installed, content: bytes) -> None:
    """Keep a network and put it to use, in place of any other of its name or hash.

    The caller vouches for its preset.
    """
    if hashlib.sha256(content).hexdigest() != network.sha256:
        raise Refusal(f"The file is not {network.name}: its SHA-256 differs. It was not installed.")
    if network.preset:
        OnnxNetwork(network.name, content, network.preset)
    with _lock():
        write_private(network.path, content)
        others = {
            other: tested
            for other, tested in _entries().items()
            if other.sha256 != network.sha256 and other.name != network.name
        }
        _save({network: True, **others})


def mark_tested(network: Installed) -> None:
    with _lock():
        _save({other: tested or other == network for other, tested in _entries().items()})


def remove(network: Installed) -> None:
    with _lock():
        _save({other: tested for other, tested in _entries().items() if other != network})


def remembered(network: Network, recipe: str, measure: Callable[[], Array]) -> Array:
    """What `measure` finds out about a network, which is kept beside it for the next run."""
    method = hashlib.sha256(recipe.encode()).hexdigest()[:8]
    path = _folder() / f"{network.fingerprint}-{method}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    content, measured = io.BytesIO(), measure()
    np.save(content, measured)
    with suppress(OSError, Refusal):  # With a read-only home, each run measures it again.
        write_private(path, content.getvalue())
    return measured


def _folder() -> Path:
    return home() / "networks"


def _index() -> Path:
    return _folder() / "installed.json"


def _lock() -> AbstractContextManager[object]:
    from filelock import FileLock

    make_private_folder(_folder())
    return FileLock(_folder() / "lock")


def _entries() -> dict[Installed, bool]:
    """Each network, and whether its preset is known to be right."""
    if not _index().exists():
        return {}
    try:
        index = json.loads(_index().read_bytes())
        if index["version"] > FORMAT_VERSION:
            raise Refusal(f"{_index()} was made by a newer Face Analyst. Upgrade to use it.")
        entries, published = {}, [source.network for source in PUBLISHED]
        for entry in index["networks"]:
            network = Installed(entry["name"], entry["sha256"], entry["preset"])
            entries[network] = network in published or entry.get("tested") is True
        if not all(map(_is_well_formed, entries)):
            raise ValueError("malformed entry")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Refusal(f"{_index()} is damaged. Delete it and add the networks again.") from error
    return entries


def _save(entries: dict[Installed, bool]) -> None:
    dropped = {old.path for old in installed()} - {network.path for network in entries}
    listed = [{**asdict(network), "tested": tested} for network, tested in entries.items()]
    index = {"version": FORMAT_VERSION, "networks": listed}
    write_private(_index(), json.dumps(index, indent=1).encode())
    for path in dropped:
        for file in _folder().glob(f"{path.name[:16]}*"):  # With what was `remembered` of it.
            file.unlink(missing_ok=True)


def _is_well_formed(network: Installed) -> bool:
    is_embedding = network.preset in PRESETS and re.fullmatch("[0-9a-f]{64}", network.sha256)
    return network == YUNET.network or bool(is_embedding and isinstance(network.name, str))


def checked_content(network: Installed) -> bytes:
    content = network.path.read_bytes() if network.path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != network.sha256:
        raise Refusal(
            f"The installed copy of {network.name} is missing or damaged ({network.path}). "
            "Install it again, or remove it from the installed networks."
        )
    return content


# The path is in these keys because the home folder can change.
@lru_cache(maxsize=1)
def _embedding(network: Installed, path: Path) -> OnnxNetwork:
    return OnnxNetwork(network.name, checked_content(network), str(network.preset))


@lru_cache(maxsize=1)
def _yunet(path: Path) -> YuNet:
    return YuNet(open_detector(checked_content(YUNET.network)))
