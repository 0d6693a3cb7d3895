"""The probe and one candidate as the method sees them, and each axis's share of the gap."""

from PySide6.QtWidgets import QGridLayout, QStackedWidget

from analyst_app.session.candidates import PresentedList
from analyst_app.session.review import ReviewMode
from analyst_app.ui import theme
from analyst_app.ui.views.eigenfaces.charts import ShareChart
from analyst_app.ui.views.eigenfaces.scene import EigenfacesScene, Pair
from analyst_app.ui.views.eigenfaces.tiles import MEAN
from analyst_app.ui.views.explain.figure import Figure
from analyst_app.ui.widgets.layout import Card, column, holder
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.explain.eigenface_pictures import ABOUT_MAPS
from analyst_app.workflows.search.score_text import plain_name, rank_figure, score_text

_ALIGNED = "Aligned by the eyes and masked. Of a person’s photos, the closest under this method."
_MAP = "What the axes in use hold of this face, less the average face. Crosses mark the eyes."
_DIFFERENCE = "Where the two maps differ most, in yellow. It is scaled to this pair."
_SHARES = "A tall bar is an axis on which these two faces differ much. Click it to see that axis."


class PairPanel(Card):
    def __init__(self, presented: PresentedList, review: ReviewMode) -> None:
        self._presented, self._review = presented, review
        self.name, self.verdict = ElidedLabel(role="heading"), ElidedLabel(role="caption")
        self.faces = [Figure("Probe", _ALIGNED), Figure("Known", _ALIGNED)]
        self.maps = [Figure("Map, not a photo", _MAP) for _ in self.faces]
        self.difference = Figure("Difference", _DIFFERENCE)
        self.axis = Figure("Chosen axis", "The tile or point that is ringed.")
        self.shares = ShareChart(
            "Share of their distance", "axes in use, in the order chosen", "", _SHARES
        )
        self.empty = EmptyState("search", "")
        figures = QGridLayout()
        figures.setSpacing(theme.GAP)
        for line, last in enumerate((self.difference, self.axis)):
            for place, figure in enumerate((self.faces[line], self.maps[line], last)):
                figures.addWidget(figure, line, place)
        heading = column(self.name, self.verdict, gap=0)
        content = column(heading, figures, label(ABOUT_MAPS, "caption", wrap=True), self.shares)
        content.setStretch(1, 4)
        content.setStretch(3, 3)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(holder(content))
        super().__init__("", self._pages, grow=self._pages)

    def clear(self) -> None:
        self._pages.setCurrentIndex(0)

    def display(self, scene: EigenfacesScene, pair: Pair) -> None:
        self._pages.setCurrentIndex(1)
        self.name.setText(self._presented.label_of(pair.candidate.person_id))
        self.verdict.setText(self._review.disclose(_placing(scene, pair)) or "")
        self.faces[0].display(pair.faces[0], self._presented.probe_caption)
        self.faces[1].display(pair.faces[1], f"Known{pair.note}")
        for figure, image in zip(self.maps, pair.maps, strict=True):
            figure.display(image)
        self.difference.display(pair.difference)
        self.shares.display(pair.standing.shares, scene.used)

    def mark(self, scene: EigenfacesScene, axis: int) -> None:
        tiles = scene.tiles
        if axis == MEAN:
            self.axis.display(tiles.mean, "Mean face")
        else:
            self.axis.display(
                tiles.axes[axis], f"{tiles.basis.noun.split()[-1].capitalize()} {axis + 1}"
            )
        self.shares.mark(axis)


def _placing(scene: EigenfacesScene, pair: Pair) -> str:
    method, found = scene.tiles.basis.method, pair.standing
    if found.score is None:
        return f"Not on the shortlist that {plain_name(method)} scored"
    among = f"{found.among:,} shortlisted" if found.shortlisted else f"{found.among:,}"
    rank = rank_figure(found.ranks[pair.candidate.person_id], found.exact_ranks)
    return f"Rank {rank} of {among} by {plain_name(method)}  ·  score {score_text(found.score)}"
