"""Search for each of a case's unknowns with their best views."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import KeptFace
from analyst_app.storage.case.runs import Run
from analyst_app.storage.case.tracks import scene_of
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.findings.false_leads import false_lead_sentence
from analyst_app.workflows.search.candidates import provenance_of
from analyst_app.workflows.search.checking import UNCHECKED
from analyst_app.workflows.search.query import ProbeView, Query, SearchResult
from analyst_app.workflows.search.searcher import Searcher

BEST_VIEWS = 5
_WORTH_POOLING = 0.6
"""A view with less than this share of the best one's detail would only blur it."""
_ORDINARY = 10 * STANDS_OUT
"""A chance that leaves room for the estimate to shift as the gallery grows."""
_DEFAULTS = Query(views=())


@dataclass(frozen=True)
class Standing:
    """An unknown, with their latest search."""

    unknown: Unknown
    run: Run | None

    @property
    def chance(self) -> float | None:
        """That of the most unusual candidate."""
        listed = self.run.search.candidates if self.run else ()
        return min((each.chance for each in listed if each.chance is not None), default=None)

    @property
    def is_filtered(self) -> bool:
        """Then somebody whom the filter left out might have stood out."""
        return bool(self.run and self.run.search.where)

    @property
    def candidate(self) -> records.ListedCandidate | None:
        """The most unusual one, if they stand out."""
        if self.run is None or self.chance is None or self.chance >= STANDS_OUT:
            return None
        return next(each for each in self.run.search.candidates if each.chance == self.chance)


def standings(history: History) -> list[Standing]:
    """The unknowns that are not dismissed: what stands out first, and the unsearched last."""
    latest = {run.unknown: run for run in history.runs}
    found = (Standing(each, latest.get(each.number)) for each in history.sorting.active)
    return sorted(found, key=lambda it: (it.run is None, it.chance is None, it.chance or 0))


def by_chance_statement(searched: Sequence[Standing]) -> str:
    """Many searches make a rare thing likely. Empty if none has a by-chance figure."""
    figures = sum(each.chance is not None for each in searched)
    if not figures:
        return ""
    found = sum(each.candidate is not None for each in searched)
    unknowns = counted(figures, "unknown")
    told = f"A candidate stands out for {found:,} of" if found else "Nobody stands out for"
    others = sum(each.run is not None for each in searched) - figures
    untold = f"; for {others:,} more that cannot be told" if others else ""
    return f"{told} {unknowns}{untold}. {false_lead_sentence(figures)}"


def best_faces(history: History, unknown: int, count: int = BEST_VIEWS) -> list[KeptFace]:
    """Best first. Cameras take turns, and so do each one's tracks, for they err differently."""
    tracks = sorted(history.sorting.tracks_of(unknown), key=lambda it: -_detail(it.faces[0]))
    least = _WORTH_POOLING * _detail(tracks[0].faces[0])
    cameras: dict[object, list[Sequence[KeptFace]]] = {}
    for track in tracks:
        named = history.exhibits[track.origin.sha256].camera
        camera = (named, track.origin.stream) if named else scene_of(track.origin)
        cameras.setdefault(camera, []).append([it for it in track.faces if _detail(it) >= least])
    faces = _in_turn([_in_turn(own) for own in cameras.values()])
    first_in_picture = {_place(each): each for each in reversed(faces)}
    return [each for each in faces if first_in_picture[_place(each)] is each][:count]


def best_views(case: Case, unknown: int, reader: ExhibitReader) -> tuple[ProbeView, ...]:
    faces = best_faces(case.history, unknown)
    views = {_place(each): reader.view(each) for each in sorted(faces, key=_place)}
    return tuple(views[_place(each)] for each in faces)


def search_all(
    case: Case, searcher: Searcher, options: Query = _DEFAULTS, progress: Progress = silent
) -> list[str]:
    """Record a search for each unknown that has no current one. Gives what went wrong."""
    problems: list[str] = []
    for unknown, result in search_each(
        case, searcher, case.refresh().sorting.active, options, progress
    ):
        if isinstance(result, str):
            problems.append(result)
        else:
            record_search(case, result, searcher.gallery, unknown.number)
    return problems


def search_each(
    case: Case,
    searcher: Searcher,
    unknowns: Sequence[Unknown],
    options: Query,
    progress: Progress,
    only_news: bool = False,
) -> Iterator[tuple[Unknown, SearchResult | str]]:
    """A result, or a sentence, for each whose last search would not come out the same again.

    With `only_news`, a list in which nobody new can stand out is dropped before its costly check.
    """
    now = current_provenance(searcher)
    latest = {run.unknown: run for run in case.history.runs}
    with ExhibitReader(case) as reader:
        for done, unknown in enumerate(unknowns):

            def report(stage: str, *_: int, done: int = done) -> None:
                progress(stage or "Searching", done, len(unknowns))

            report("")
            if unknown.number not in case.history.sorting.unknowns:  # Merged meanwhile.
                continue
            before = _same_search(case.history, latest.get(unknown.number), options)
            if before and before.provenance.live() == now:
                continue
            try:
                views = best_views(case, unknown.number, reader)
            except Refusal as refusal:
                yield unknown, f"{unknown.label} was not searched. {refusal}"
            else:
                ranked = searcher.rank(replace(options, views=views), report, case)
                if not (only_news and before and _holds_no_news(before, ranked.result)):
                    yield unknown, ranked.checked()


def current_provenance(searcher: Searcher) -> Provenance:
    return provenance_of(searcher.models(), searcher.gallery.name, searcher.gallery.state())


def _same_search(history: History, run: Run | None, options: Query) -> records.Search | None:
    """This run's, if it had these options and what are still the unknown's best views."""
    if run is None or run.unknown is None:
        return None
    search = run.search
    asked = tuple(map(str, options.where)), options.top, options.rank_by
    same_faces = {_picture(each) for each in search.views} == {
        _place(each) for each in best_faces(history, run.unknown)
    }
    same = same_faces and (search.where, search.top, search.rank_by) == asked
    return search if same and not (search.outlook or "").startswith(UNCHECKED) else None


def _holds_no_news(before: records.Search, result: SearchResult) -> bool:
    """Whether everybody either stood out before, or scores as strangers did in that search.

    The check never makes a score rarer, and neither does a gallery that has only grown.
    """
    then, now = before.provenance, result.provenance
    sources = {(p.gallery, p.software, p.model_sha256, p.network_fingerprint) for p in (then, now)}
    if not before.strangers or len(sources) > 1 or now.gallery_people < then.gallery_people:
        return False
    known = {each.person_uid for each in before.candidates if (each.chance or 1) < STANDS_OUT}
    scores = np.array([each.score for each in result.candidates if each.person_uid not in known])
    return bool((before.strangers.live().chance(scores) > _ORDINARY).all())


def _detail(face: KeptFace) -> float:
    """A face that the analyst chose is taken to be sharp."""
    return face.view.landmarks.live().eye_distance if face.quality is None else face.quality


def _place(face: KeptFace) -> tuple[str, int]:
    return _picture(face.view)


def _picture(view: records.MarkedView) -> tuple[str, int]:
    return scene_of(view.source.origin), view.source.origin.frame or 0


def _in_turn(lists: Sequence[Sequence[KeptFace]]) -> list[KeptFace]:
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each]
