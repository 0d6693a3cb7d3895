"""`fused`: one score from several methods, weighted by the probe's resolution.

The methods that scan the whole gallery are standardised over the people searched, and averaged.
Costlier comparisons then reorder the leaders, so a gallery of any size is fused the same way.
"""

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.method import Matcher, Method, Preparer
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.recognition.methods.fused.agreement import AgreementChecker
from analyst_app.recognition.methods.fused.by_chance import ByChance, ChanceChecker
from analyst_app.recognition.methods.fused.rescoring import Rescorer
from analyst_app.recognition.methods.fused.scan import GalleryScanner
from analyst_app.recognition.methods.gabor_graph.method import GABOR
from analyst_app.recognition.methods.gabor_subspace.method import GABOR_SUBSPACE
from analyst_app.recognition.probe import PooledProbe, Sample, may_be_turned
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.sketch import Sketch

_TURNED = "The head may be turned, so it takes a face network to say how unusual a score is."


class FusedMatcher(Matcher):
    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        network = preparer.matcher(EMBEDDING, settings) if preparer.models.network else None
        self.scanner = GalleryScanner(preparer, preparer.matcher(GABOR_SUBSPACE, settings), network)
        self.rescorer = Rescorer(self.scanner, preparer.matcher(GABOR, settings), preparer.models)
        self.agreement = AgreementChecker(self.scanner)
        self.checker = ChanceChecker(self.scanner)

    def score(self, probe: PooledProbe, rows: Rows | None = None) -> Array:
        scores = self.rescorer.rescored(probe)
        return scores if rows is None else scores[rows]

    def sketches(self, probe: PooledProbe) -> list[Sketch]:
        return self.scanner.sketches(probe)

    def sketched(self, probe: PooledProbe) -> Array:
        return self.scanner.scores(probe)

    def by_chance(self, probe: PooledProbe) -> ByChance | None:
        """None when it is `withheld`, or the people searched are too few or too alike to say."""
        if self.withheld(probe):
            return None
        return self.checker.check(probe, self.scan(probe), self.rescorer.second_look(probe))

    def of_one_stranger(self, probe: PooledProbe, row: int) -> float | None:
        """How likely one stranger is to score as this row does. None as for `by_chance`."""
        if self.withheld(probe):
            return None
        return self.checker.check_one(probe, row, self.rescorer.second_look(probe))

    def withheld(self, probe: PooledProbe) -> str:
        """Why no figure could be trusted for this probe; empty if one can."""
        turned = sum(share for each, share in probe.shares.items() if may_be_turned(each.face))
        return _TURNED if self.scanner.network is None and turned >= 0.5 else ""

    def agreeing(self, views: list[Sample]) -> list[Sample]:
        """Those that seem to show one person."""
        return self.agreement.agreeing(views) if len(views) > 1 else views


FUSED_METHOD = Method(
    "fused",
    "The strongest methods at hand, normalised and weighted by the probe's quality.",
    FusedMatcher,
    members=(EMBEDDING, GABOR_SUBSPACE, GABOR),
)
