"""The second step of a search: how unusual each score is, and the costly columns.

The window shows the list meanwhile.
"""

from dataclasses import dataclass, field, replace

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.memo import Memo
from analyst_app.recognition.ranking import Ranking
from analyst_app.workflows.search.columns import with_columns
from analyst_app.workflows.search.query import SearchResult

UNCHECKED = "The scores could not be checked."
_TOO_ALIKE = "The people searched score too much alike to say how unusual a score is."


@dataclass(frozen=True, eq=False)
class RankedSearch:
    result: SearchResult
    """With no by-chance figure yet."""
    ranking: Ranking
    listed: Rows
    """Each candidate's place in `ranking.people`."""
    _memo: Memo = field(default_factory=Memo, init=False)

    def checked(self) -> SearchResult:
        """The same candidates with their figures, worked out once for whichever threads ask."""
        return self._memo.get("checked", self._check) if self.result.checking else self.result

    def as_seen(self) -> SearchResult:
        """`checked`, or else with why not: a list that has been seen must still be recorded."""
        return self._memo.get("seen", self._try_to_check)

    def _try_to_check(self) -> SearchResult:
        try:
            return self.checked()
        except Refusal as refusal:
            return replace(self.result, why_no_figure=f"{UNCHECKED} {refusal}")

    def _check(self) -> SearchResult:
        found = self.ranking.by_chance  # First, as it leaves a core for painting the list.
        result = with_columns(self.result, self.ranking.completed(), self.listed)
        if found is None:
            return replace(result, why_no_figure=_TOO_ALIKE)
        people = (each.person_id for each in result.candidates)
        chances = dict(zip(people, found.chances[self.listed].tolist(), strict=True))
        return replace(result, non_mated=found.non_mated, chances=chances)
