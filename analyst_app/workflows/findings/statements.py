"""Sentences about one examination, and about the case as a whole."""

from collections.abc import Iterator, Sequence
from itertools import islice

from analyst_app.base.wording import counted
from analyst_app.faces.quality_checks import FEW_PIXELS
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Examination, Seat, seat
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Pairing, Run
from analyst_app.storage.case.unknowns import unknown_label
from analyst_app.storage.case.vocabulary import Finding, Outcome
from analyst_app.workflows.case import log_text
from analyst_app.workflows.findings.false_leads import false_lead_sentence
from analyst_app.workflows.search.pair_scores import strangers_sentence
from analyst_app.workflows.search.score_text import chance_sentence

NO_FEATURES = "No feature comparison was recorded."
_UNCHECKED_VERSION = "0.1.0"
_UNCHECKED = (
    f"The figure is from version {_UNCHECKED_VERSION}, in which a stranger who shared the probe's "
    "pose, camera or origin could stand out. Search again before relying on it."
)
_REFILED = "A photo that was judged has since been filed under someone else, or erased."


def leads(history: History) -> list[Examination]:
    """By unknown. One that the reviewers still dispute is among them."""
    findings = (each for _, own in sorted(history.findings.items()) for each in own)
    return [each for each in findings if Outcome.LEAD in each.outcomes]


def searches_statement(history: History) -> str:
    """Many searches make a chance hit likely, so every report says how many there were."""
    if not history.runs:
        return "No gallery was searched in this case."
    people = counted(len({run.subject for run in history.runs}), "unknown person", "unknown people")
    rechecks = sum(len(each.record.unknowns) for each in history.every(records.Rechecked))
    tries = len({(run.subject, run.gallery) for run in history.runs}) + rechecks
    again = f", and rechecks looked again {counted(rechecks, 'time')}" if rechecks else ""
    return (
        f"This case searched for {people}, in {counted(len(history.runs), 'search', 'searches')}"
        f"{again}. {false_lead_sentence(tries)}"
    )


def disputes_statement(disputes: Sequence[Examination]) -> str:
    """Empty with none. It names no candidate."""
    whom = dict.fromkeys(unknown_label(each.basis.unknown or 0) for each in disputes)
    return f"The reviewers disagree about {', '.join(whom)}, with no resolution." * bool(whom)


def set_aside_statement(history: History) -> str:
    """Whoever was handed such a lead must learn that it has gone. Empty with none."""
    gone = [
        each.basis
        for each in history.reviews.values()
        if Outcome.LEAD in each.outcomes and not each.basis.unknown
    ]
    where = ", ".join(dict.fromkeys(log_text.inquiry_name(each).lower() for each in gone))
    causes = dict.fromkeys(
        "an exhibit was withdrawn" if each.withdrawn else "the faces were not all one person's"
        for each in gone
    )
    return (
        f"{counted(len(gone), 'earlier lead was', 'earlier leads were')} set aside ({where}), "
        f"because {' or '.join(causes)}."
    ) * bool(gone)


def provenance(review: Examination) -> str:
    """How the person came to be examined."""
    run, listed = review.basis, review.candidate
    if not (isinstance(run, Run) and listed):
        return f"{log_text.inquiry_name(run)}: the examiner chose this person."
    search = run.search
    people = search.people_searched or search.provenance.gallery_people
    among = f"{counted(people, 'person', 'people')} of the gallery “{search.provenance.gallery}”"
    pooled = f", which pooled {count} pictures" if (count := len(run.pictures)) > 1 else ""
    return f"Rank {listed.rank} among {among}, in search {run.number}{pooled}."


def by_chance(review: Examination) -> str:
    """Whether the score was unusual, or why that is not known."""
    run, listed = review.basis, review.candidate
    if not (isinstance(run, Run) and listed):
        return _among_strangers([each.record for each in review.scores])
    if listed.chance is None:
        why = run.search.outlook or "No figure was recorded."
        return f"It is not known whether the score stood out. {why}"
    told = f"{_verdict(listed.chance)}. {chance_sentence(listed.chance)}"
    return f"{told} {unchecked(run.search.provenance.software, listed.chance)}".rstrip()


def unchecked(software: str, chance: float) -> str:
    """Empty, unless the first release said that somebody stands out."""
    return _UNCHECKED if software == _UNCHECKED_VERSION and chance < STANDS_OUT else ""


def _among_strangers(scored: Sequence[records.Scored]) -> str:
    """By the least unusual figure, since trying pair after pair would find a rare one."""
    figures = [each for each in scored if each.stranger_chance is not None]
    if not figures:
        return scored[-1].why_no_figure if scored else "No score was asked for."
    least = max(figures, key=lambda each: each.stranger_chance or 0)
    tried = len({each.pictures for each in figures})
    of = f" This is the least unusual of {tried} pairs of pictures that were scored." * (tried > 1)
    return f"{_verdict(least.stranger_chance or 0)}. {scores_seen(least)}{of}"


def _verdict(chance: float) -> str:
    return "The score stood out" if chance < STANDS_OUT else "The score did not stand out"


def scores_seen(said: records.Scored) -> str:
    figure = strangers_sentence(said.stranger_chance, said.strangers, said.provenance.gallery)
    return figure or said.why_no_figure


def features(review: Examination, chair: Seat) -> str:
    """What one reviewer found, differences first."""
    noted = review.noted(chair)
    order = (Finding.DIFFERENT, Finding.SIMILAR, Finding.NOT_VISIBLE)
    found = {it: [part for part, said in noted.items() if said.finding is it] for it in order}
    told = (f"{it.capitalize()}: {', '.join(parts)}." for it, parts in found.items() if parts)
    return " ".join(told) or NO_FEATURES


def conditions(review: Examination, number: int, who: records.Reviewer) -> str:
    """What a reviewer knew at the log entry `number`."""
    knew = review.unblind_since.get(seat(who), number) < number
    earlier = "Blind, but had seen the name earlier"
    if isinstance(review.basis, Run):
        blind = earlier if knew else "Blind to names and scores"
        return blind if who.blind else "Saw names and scores"
    asked = any(
        it.number < number and seat(it.record.reviewer) == seat(who) for it in review.scores
    )
    name = (earlier if knew else "Blind to the name") if who.blind else "Saw the name"
    return f"{name}; {'had seen the scores' if asked else 'saw no scores'}"


def cautions(history: History, review: Examination) -> Iterator[str]:
    """What else in the case bears on this finding. It names nobody."""
    if history.was_refiled(review):
        yield _REFILED
    if Outcome.LEAD in review.outcomes:
        yield from _weaknesses(history, review)
    person, rivals = review.person, 0
    for other in history.findings.get(review.basis.unknown or 0, ()):
        if other is review or not person:
            continue
        if other.person is None or _one_person(person, other.person):
            said = " or ".join(sorted(other.outcomes))
            if said and other.outcomes != review.outcomes:
                about = "the search as a whole" if other.person is None else "the same person"
                where = log_text.inquiry_name(other.basis).lower()
                yield f"In {where}, the opinion on {about} is: {said}."
        else:
            rivals += Outcome.LEAD in other.outcomes
    if rivals and Outcome.LEAD in review.outcomes:
        yield f"This unknown has {counted(rivals, 'other lead')}, and can be only one person."


def _weaknesses(history: History, review: Examination) -> Iterator[str]:
    pixels = round(max(it.view.landmarks.live().eye_distance for it in review.compared().values()))
    if pixels < FEW_PIXELS:
        yield f"The probe is very small: {pixels} pixels between the eyes, which show little."
    assert review.person
    also = {
        unknown_label(other.basis.unknown or 0)
        for other in leads(history)
        if other.basis.unknown != review.basis.unknown
        and other.person
        and _one_person(review.person, other.person)
    }
    if also:
        yield f"The same person is also a lead for {', '.join(sorted(also))}."
    if isinstance(review.basis, Pairing):
        yield from islice(_listings(history, review.basis), 1)
    else:
        yield from islice(_others_who_stood_out(history, review.basis, review), 1)


def _others_who_stood_out(history: History, run: Run, review: Examination) -> Iterator[str]:
    for listed in run.search.candidates:
        if listed != review.candidate and listed.chance is not None and listed.chance < STANDS_OUT:
            said = " or ".join(sorted(history.review(run.number, listed.person_id).outcomes))
            fate = f"The opinion on them is: {said}." if said else "No opinion on them is recorded."
            yield f"Another candidate stood out in this search, at rank {listed.rank}. {fate}"


def _listings(history: History, pairing: Pairing) -> Iterator[str]:
    known = pairing.pair.known
    for run in history.runs:
        for listed in run.search.candidates if run.unknown == pairing.unknown else ():
            if _one_person(listed, known) or listed.sha256 == known.view.source.origin.sha256:
                yield (
                    f"Search {run.number} lists this person at rank {listed.rank}, so the two are "
                    "not independent of each other."
                )


def _one_person(
    one: records.ListedCandidate | records.KnownFace,
    other: records.ListedCandidate | records.KnownFace,
) -> bool:
    return bool(one.person_uid) and one.person_uid == other.person_uid
