"""Get networks, from the hub or from a folder, and say what is installed."""

import hashlib
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.recognition.grouping.scale import SCALE_RECIPE, LikenessScale, made_up_people
from analyst_app.recognition.methods.embedding.preset_trial import best_preset
from analyst_app.recognition.models import Network
from analyst_app.storage import networks
from analyst_app.storage.model_file import shipped_model
from analyst_app.storage.networks import Installed, Published

IN_USE, SPARE, DAMAGED, ABSENT = "In use", "Installed", "Damaged", "Not installed"
UNTESTED = "Not tested"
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


@dataclass(frozen=True)
class Setup:
    """A network that has been put to use."""

    network: Installed
    overruled: str | None = None
    """The preset that it was given, if the test found that wrong."""

    @property
    def warning(self) -> str:
        if not self.overruled:
            return ""
        name, preset = self.network.name, self.network.preset
        return (
            f"{name} tells faces apart clearly better with the {preset} preset than with "
            f"{self.overruled}, so {preset} is used. Repeat any search made with {self.overruled}."
        )


def statuses() -> list[Status]:
    """The published networks, installed or not, then the user's own. Reads every file."""
    present, active = networks.installed(), networks.active_embedding()

    def state(network: Installed) -> str:
        if network not in present:
            return ABSENT
        if not networks.is_intact(network):
            return DAMAGED
        if networks.is_untested(network):
            return UNTESTED
        return IN_USE if network == active or not network.preset else SPARE

    published = {source.network: source for source in networks.PUBLISHED}
    own = sorted(set(present) - set(published), key=lambda network: network.name)
    return [Status(each, state(each), published.get(each)) for each in [*published, *own]]


def named(name: str) -> Installed:
    for network in networks.installed():
        if network.name.casefold() == name.casefold():
            return network
    raise Refusal(f"No network named “{name}” is installed.")


def use(network: Installed, progress: Progress = silent) -> Setup:
    """Make an installed network the one in use, testing its preset if that was never done."""
    content = networks.checked_content(network)
    if networks.is_untested(network):
        return _test_and_install(network, content, progress)
    networks.install(network, content)
    return Setup(network)


def network_in_use() -> Network | None:
    """The embedding network, unless an earlier release installed it with a wrong preset."""
    network = networks.active_embedding()
    if network and networks.is_untested(network):
        if fault := _fault(network):
            raise Refusal(fault)
        with suppress(OSError):  # With a read-only home, each run tests it again.
            networks.mark_tested(network)
    return networks.active_network()


def likeness_scale(network: Network) -> LikenessScale:
    """Measured once for each network."""
    return LikenessScale(
        networks.remembered(network, SCALE_RECIPE, lambda: made_up_people(network, shipped_model()))
    )


@cache
def _fault(network: Installed) -> str | None:
    content = networks.checked_content(network)
    try:
        preset = best_preset(network.name, content, shipped_model(), network.preset)
    except Refusal as refusal:
        return f"{refusal} Remove it from the installed networks."
    if preset == network.preset:
        return None
    return (
        f"{network.name} was installed with the {network.preset} preset, but it needs {preset}, so "
        f"searches made with it may have missed people. To correct it, choose to use it again."
    )


def add(path: Path, preset: str | None = None, progress: Progress = silent) -> list[Setup]:
    """Install a network file, or the published networks that a folder holds.

    Any other network is tested on faces, which chooses its preset or checks the one given.
    """
    if not path.is_dir():
        return [_add_file(path, preset, progress)]
    files = [file for file in sorted(path.iterdir()) if _looks_published(file)]
    if not files:
        names = " nor ".join(source.file for source in networks.PUBLISHED)
        raise Refusal(f"{path} holds neither {names}.")
    return [_add_file(file, None, progress) for file in files]


def _looks_published(path: Path) -> bool:
    """Whether a file has YuNet's or SFace's name or size. Only its hash settles that."""
    return path.is_file() and any(
        path.name == source.file or path.stat().st_size == source.size
        for source in networks.PUBLISHED
    )


def _add_file(path: Path, preset: str | None, progress: Progress) -> Setup:
    with open_file(path) as file:
        content = read_whole(file, MAX_BYTES, "a network")
    sha256 = hashlib.sha256(content).hexdigest()
    if published := _published(path, sha256):
        networks.install(published, content)
        return Setup(published)
    return _test_and_install(Installed(path.name, sha256, preset), content, progress)


def _test_and_install(given: Installed, content: bytes, progress: Progress) -> Setup:
    preset = best_preset(given.name, content, shipped_model(), given.preset, progress)
    network = replace(given, preset=preset)
    networks.install(network, content)
    if tested := networks.active_network():
        likeness_scale(tested)  # Now, so that the first triage need not wait for it.
    return Setup(network, None if preset == given.preset else given.preset)


def _published(path: Path, sha256: str) -> Installed | None:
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
    return None


def missing() -> list[Published]:
    """The published networks that `download` would still have to fetch."""
    return [row.published for row in statuses() if row.published and row.state in (ABSENT, DAMAGED)]


def lacking() -> list[Published]:
    """The published networks whose job no installed one does. One's own is never displaced."""
    jobs = {bool(network.preset) for network in networks.installed()}
    return [source for source in networks.PUBLISHED if bool(source.network.preset) not in jobs]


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
