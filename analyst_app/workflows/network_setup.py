"""Get networks, from the hub or from a folder, and say what is installed."""

import hashlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS
from analyst_app.storage import networks
from analyst_app.storage.networks import Installed, Published

IN_USE, SPARE, DAMAGED, ABSENT = "In use", "Installed", "Damaged", "Not installed"
MAX_BYTES = 1000 * MEGABYTE
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Status:
    network: Installed
    state: str
    published: Published | None

    @property
    def job(self) -> str:
        return "Recognises faces" if self.network.preset else "Finds faces"


def statuses() -> list[Status]:
    """The published networks, installed or not, then the user's own. Reads every file."""
    present, active = networks.installed(), networks.active_embedding()

    def state(network: Installed) -> str:
        if network not in present:
            return ABSENT
        if not networks.is_intact(network):
            return DAMAGED
        return IN_USE if network == active or not network.preset else SPARE

    published = {source.network: source for source in networks.PUBLISHED}
    own = sorted(set(present) - set(published), key=lambda network: network.name)
    return [Status(each, state(each), published.get(each)) for each in [*published, *own]]


def named(name: str) -> Installed:
    for network in networks.installed():
        if network.name.casefold() == name.casefold():
            return network
    raise Refusal(f"No network named “{name}” is installed.")


def add(path: Path, preset: str | None = None) -> list[Installed]:
    """Install a network file, or the published networks that a folder holds."""
    if not path.is_dir():
        return [_add_file(path, preset)]
    files = [file for file in sorted(path.iterdir()) if looks_published(file)]
    if not files:
        names = " nor ".join(source.file for source in networks.PUBLISHED)
        raise Refusal(f"{path} holds neither {names}.")
    return [_add_file(file, None) for file in files]


def looks_published(path: Path) -> bool:
    """Whether a file has YuNet's or SFace's name or size. Only its hash settles that."""
    return path.is_file() and any(
        path.name == source.file or path.stat().st_size == source.size
        for source in networks.PUBLISHED
    )


def _add_file(path: Path, preset: str | None) -> Installed:
    with open_file(path) as file:
        content = read_whole(file, MAX_BYTES, "a network")
    network = _identify(path, hashlib.sha256(content).hexdigest(), preset)
    networks.install(network, content)
    return network


def _identify(path: Path, sha256: str, preset: str | None) -> Installed:
    for source in networks.PUBLISHED:
        if sha256 == source.network.sha256:
            return source.network
    for source in networks.PUBLISHED:
        if path.name == source.file:
            raise Refusal(
                f"{path} is not the published {source.network.name}: its SHA-256 differs. It may "
                f"be a partial download or a Git LFS pointer; the real file has {source.size:,} "
                "bytes."
            )
    if preset is None:
        raise Refusal(
            f"{path} is neither YuNet nor SFace. If it is a face embedding network, name its "
            f"input scaling with --preset: {', '.join(PRESETS)}."
        )
    return Installed(path.name, sha256, preset)


def missing() -> list[Published]:
    """The published networks that `download` would still have to fetch."""
    return [row.published for row in statuses() if row.published and row.state in (ABSENT, DAMAGED)]


def download(source: Published, progress: Progress = silent) -> None:
    """Fetch a network from the hub. Nothing reaches the disk until its hash is right."""
    content = bytearray()
    stage = f"Downloading {source.network.name}"
    progress(stage, 0, source.size)
    with closing(_chunks(source)) as chunks:
        for chunk in chunks:
            content += chunk
            if len(content) > source.size:
                break
            progress(stage, len(content), source.size)
    networks.install(source.network, bytes(content))


def _chunks(source: Published) -> Generator[bytes]:
    # A bare request: `hf_hub_download` would also report the user's software and send their token.
    from huggingface_hub import get_session, hf_hub_url

    url = hf_hub_url(source.repository, source.file)
    try:
        with get_session().stream("GET", url, timeout=_TIMEOUT_SECONDS) as response:
            if response.is_success:
                yield from response.iter_bytes()
                return
            cause = f"the server answered {response.status_code} {response.reason_phrase}"
    except Exception as error:  # The hub client's HTTP library differs between its releases.
        cause = str(error).rstrip(".") or type(error).__name__
    raise Refusal(
        f"{source.network.name} could not be downloaded: {cause}. "
        f"Fetch {url} on another machine, and add that file instead."
    )
