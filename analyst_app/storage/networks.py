"""The networks installed on this machine. Each file is named by its hash, and checked on use."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.private import make_private_folder, write_private
from analyst_app.faces.detection.yunet import YuNet
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS, OnnxNetwork
from analyst_app.recognition.models import Network

FORMAT_VERSION = 1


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
    if not _index().exists():
        return []
    try:
        index = json.loads(_index().read_bytes())
        if index["version"] > FORMAT_VERSION:
            raise Refusal(f"{_index()} was made by a newer Face Analyst. Upgrade to use it.")
        networks = [Installed(**entry) for entry in index["networks"]]
        if not all(map(_is_well_formed, networks)):
            raise ValueError("malformed entry")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Refusal(f"{_index()} is damaged. Delete it and add the networks again.") from error
    return networks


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
        _checked_content(network)
    except Refusal:
        return False
    return True


def install(network: Installed, content: bytes) -> None:
    """Keep a network and put it to use, in place of any other of its name or hash."""
    if hashlib.sha256(content).hexdigest() != network.sha256:
        raise Refusal(f"The file is not {network.name}: its SHA-256 differs. It was not installed.")
    if network.preset:
        OnnxNetwork(network.name, content, network.preset)
    with _lock():
        write_private(network.path, content)
        others = [
            other
            for other in installed()
            if other.sha256 != network.sha256 and other.name != network.name
        ]
        _save([network, *others])


def use(network: Installed) -> None:
    """Make an installed embedding network the one in use."""
    install(network, _checked_content(network))


def remove(network: Installed) -> None:
    with _lock():
        _save([other for other in installed() if other != network])


def _folder() -> Path:
    return home() / "networks"


def _index() -> Path:
    return _folder() / "installed.json"


def _lock() -> FileLock:
    make_private_folder(_folder())
    return FileLock(_folder() / "lock")


def _save(networks: list[Installed]) -> None:
    dropped = {old.path for old in installed()} - {network.path for network in networks}
    index = {"version": FORMAT_VERSION, "networks": [asdict(network) for network in networks]}
    write_private(_index(), json.dumps(index, indent=1).encode())
    for path in dropped:
        path.unlink(missing_ok=True)


def _is_well_formed(network: Installed) -> bool:
    is_embedding = network.preset in PRESETS and re.fullmatch("[0-9a-f]{64}", network.sha256)
    return network == YUNET.network or bool(is_embedding and isinstance(network.name, str))


def _checked_content(network: Installed) -> bytes:
    content = network.path.read_bytes() if network.path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != network.sha256:
        raise Refusal(
            f"The installed copy of {network.name} is missing or damaged ({network.path}). "
            "Install it again or remove it, under Networks or with “analyst-app models”."
        )
    return content


# The path is in these keys because the home folder can change.
@lru_cache(maxsize=1)
def _embedding(network: Installed, path: Path) -> OnnxNetwork:
    return OnnxNetwork(network.name, _checked_content(network), str(network.preset))


@lru_cache(maxsize=1)
def _yunet(path: Path) -> YuNet:
    return YuNet(_checked_content(YUNET.network))
