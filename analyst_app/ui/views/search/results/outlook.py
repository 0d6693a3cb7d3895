"""The line above the grid: whether anybody stands out, and how many people were searched."""

from analyst_app.base.wording import counted
from analyst_app.session import Severity
from analyst_app.session.candidates import PresentedList
from analyst_app.session.review import ReviewMode
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import label, restyle, tooltip
from analyst_app.workflows.search.cautions import filter_of
from analyst_app.workflows.search.query import SearchResult

_BLIND = "Blind review: names, scores and ranks are hidden, and the faces are shuffled."


class Outlook(Banner):
    """Always one line while there is a list, so the grid stays put when the check ends."""

    def __init__(self, presented: PresentedList, review: ReviewMode) -> None:
        searched = label(role="caption")
        super().__init__(searched, one_line=True)
        self._presented, self._review, self.searched = presented, review, searched
        listen(self._refresh, presented.changed, presented.checked)
        self._refresh()

    def _refresh(self) -> None:
        result = self._presented.result
        if result:
            self.say(*_outlook(result))
        else:
            self.say("" if self._review.allows_names else _BLIND)
        self.searched.setText(_searched(result) if result else "")
        self.searched.setToolTip(tooltip(filter_of(result) if result else ""))
        restyle(self.searched, "role", "accent" if result and result.query.where else "caption")


def _outlook(result: SearchResult) -> tuple[str, Severity]:
    if result.checking:
        return "Checking how unusual these scores are…", "info"
    if result.outlook:
        return result.outlook, "warning" if result.non_mated else "info"
    rare = sum(map(result.stands_out, result.candidates))
    who = counted(rare, "candidate stands", "candidates stand")
    return f"{who} out. That is a reason to look closely, not an identification.", "info"


def _searched(result: SearchResult) -> str:
    if result.query.where:
        return f"{result.people_searched:,} of {result.provenance.gallery_people:,} searched"
    return f"{counted(result.people_searched, 'person', 'people')} searched"
