"""What the methods make of two faces. It names nobody in the reference, and gives no verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face
from analyst_app.faces.quality_checks import quality_checks
from analyst_app.recognition.open_set import one_in
from analyst_app.recognition.pairs import AmongStrangers, among_strangers, pair_scores
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.gallery import GalleryState
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.search.candidates import provenance_of, sample_of
from analyst_app.workflows.search.missing_network import network_made_with
from analyst_app.workflows.search.query import ProbeView
from analyst_app.workflows.search.searcher import Searcher

NO_VERDICT = (
    "Scores measure resemblance, and higher is closer. None is a probability that the two are one "
    "person, and a low score from a poor picture excludes nobody."
)
_NO_REFERENCE = "With no reference gallery, nothing shows how high strangers would score."
_ONE_PICTURE = "Both faces come from one picture, so their scores say nothing."
_NO_GALLERY = GalleryState(0, 0, 0, "")


@dataclass(frozen=True)
class PairScores:
    pictures: tuple[str, str]
    """The keys of the probe's and the known one."""
    scores: dict[str, float]
    stranger_chance: float | None
    why_no_figure: str
    strangers: int
    warnings: tuple[str, ...]
    provenance: Provenance
    others: tuple[float, ...]
    """The strangers' own `fused` scores."""


def score_pair(
    view: ProbeView,
    known: Face,
    origin: Origin,
    reference: Searcher | None = None,
    progress: Progress = silent,
) -> PairScores:
    """`origin` is the known face's picture."""
    models = reference.models() if reference else load_models()
    probe = sample_of(view, models)
    pictures = picture_key(view.picture.origin), picture_key(origin)
    scores = pair_scores(probe.view, known, models)
    warnings = list(_poor(probe.view, known))
    if pictures[0] == pictures[1] or probe.view.key == known.key:
        found = AmongStrangers(0, why_no_figure=_ONE_PICTURE)
    elif reference:
        found = _in_reference(probe, known, origin, reference, progress)
    else:
        found = AmongStrangers(0, why_no_figure=_NO_REFERENCE)
    if found.higher:
        rivals = counted(found.higher, "person", "people")
        warnings.append(f"{rivals} of the reference scored at least as high as the known face.")
    gallery = (
        (reference.gallery.name, reference.gallery.state()) if reference else ("", _NO_GALLERY)
    )
    return PairScores(
        pictures,
        scores if found.fused is None else {FUSED: found.fused, **scores},
        found.chance,
        found.why_no_figure,
        found.strangers,
        tuple(warnings),
        provenance_of(models, *gallery),
        found.others,
    )


def strangers_sentence(chance: float | None, strangers: int, gallery: str) -> str:
    """Empty with no figure."""
    if chance is None:
        return ""
    share = "Most strangers" if chance > 0.6 else f"About 1 stranger in {one_in(chance):,}"
    if chance < 0.001:
        share = "Under 1 stranger in 1,000"
    return (
        f"{share} would score this high against this probe, judging by {strangers:,} people of "
        f"“{gallery}”. If a search suggested this person, go by that search’s figure."
    )


def _in_reference(
    probe: Sample, known: Face, origin: Origin, reference: Searcher, progress: Progress
) -> AmongStrangers:
    gallery = reference.gallery
    if not gallery.state().faces:
        return AmongStrangers(0, why_no_figure=f"“{gallery.name}” has no faces yet.")
    if not reference.models().network and (network := network_made_with(gallery)):
        lacking = f"“{gallery.name}” was made with {network}, which is not in use here."
        return AmongStrangers(0, why_no_figure=lacking)
    photos = gallery.photos_of_file(origin.sha256)
    themselves = {it.person_id for it in photos if picture_key(it.origin) == picture_key(origin)}
    return among_strangers(probe, known, reference.ranker(progress), themselves, progress)


def _poor(probe: Face, known: Face) -> Iterator[str]:
    for whose, face in (("The probe", probe), ("The known photo", known)):
        for check in filter(lambda check: check.poor, quality_checks(face)):
            fault = check.text.removesuffix(".").partition(", so")[0]  # The rest is about ranks.
            yield f"{whose}. {check.topic}: {fault}."
