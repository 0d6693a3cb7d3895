"""The second stage of `fused`: comparisons that are too costly for any but the leaders."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.faces.covering import Covering, Region
from analyst_app.faces.face import Face
from analyst_app.faces.quality import symmetry
from analyst_app.recognition.method import Matcher
from analyst_app.recognition.methods.embedding.bad_footage import small_encoder
from analyst_app.recognition.methods.embedding.crops import mirrored_encoder
from analyst_app.recognition.methods.fused.scan import GalleryScanner, spread
from analyst_app.recognition.models import Models
from analyst_app.recognition.probe import POOR_RESOLUTION, PooledProbe, Sample, may_be_turned
from analyst_app.recognition.protocols import Encoder, recipe
from analyst_app.recognition.tuning import Graded

SHORTLIST = 32
"""The people who are rescored: always as many, so that a longer list changes no score."""
_LOOKED_AT = 4
"""Of those, how many go through the network again."""
_SECOND_SHARE = Graded(0.35, 0.42)
_MOST_COVERED = 3
_USUAL_LOSS, _LOSS_DEVIATION = (0.14, 0.55), 0.94
"""What the true matches of the aged faces lose to the decoys, as a line in their score."""
_POSE_PENALTY = 4.0
_LOPSIDED = 0.4
"""The symmetry that a tenth of the generic news photos fall below."""


class Rescorer:
    def __init__(self, scanner: GalleryScanner, gabor: Matcher, models: Models) -> None:
        self._scanner, self._gabor, self._covering = scanner, gabor, models.covering
        self._gallery, self._norms = scanner.strongest.main.gallery, scanner.norms

    def rescored(self, probe: PooledProbe) -> Array:
        """(rows,) the scan's scores, with the leaders reordered."""
        scanned, network = self._scanner.scores(probe), self._scanner.network
        if len(probe.among.ids) == 1:  # Nobody to reorder, and no spread to measure a gain by.
            return scanned
        leaders = self._leaders(probe)
        bonus = self.second_look(probe)[leaders]
        covered = [each for each in probe.shares if each.covered]
        for each in sorted(covered, key=lambda each: -each.resolution)[:_MOST_COVERED]:
            bonus += probe.shares[each] * self._both_covered(probe, each, leaders)
        if not network:
            bonus += 0 if covered else self._fine_patches(probe, leaders)
            bonus -= self._shared_pose(probe, leaders)
        # The rest count as the worst leader, so that none overtakes a person who was rescored.
        scores: Array = scanned + bonus.min()
        scores[leaders] = scanned[leaders] + bonus
        return scores

    def _both_covered(self, probe: PooledProbe, view: Sample, leaders: Rows) -> Array:
        """What the leaders gain when the view's covered region is left out of them too."""
        assert self._covering and view.covered
        matcher = self._scanner.strongest
        space, encoder = matcher.main, _covered(matcher.main.encoder, self._covering, view.covered)
        drift = self._norms.drift(space.encoder, encoder)
        face = self._covering.filled(view.face, view.covered)
        direction = space.direction(matcher.careful_template(face) - drift)
        cosines = space.seen(self._gallery.templates(encoder, leaders) - drift) @ direction
        mean, deviation = spread(matcher, probe)
        gain: Array = (cosines - matcher.score_sample(view, leaders) + mean) / deviation
        # A mask's edge is only a guess, and what shows around it still counts for half.
        return gain * (0.75 if view.painted else 0.5)

    def second_look(self, probe: PooledProbe) -> Array:
        """(rows,) what the first leaders gain from a second embedding, made to suit the probe."""
        return probe.memo.get(self, self._look_again, probe)

    def _look_again(self, probe: PooledProbe) -> Array:
        scanned, network = self._scanner.scores(probe), self._scanner.network
        gain = np.zeros(len(scanned), np.float32)
        if network is None or any(each.covered for each in probe.shares):
            return gain
        poor = probe.resolution < POOR_RESOLUTION
        leaders = self._leaders(probe)[:_LOOKED_AT]
        space = network.matched if poor else network.main
        first = self._gallery.templates(space.encoder, leaders)
        if poor:
            encoder = small_encoder(network.network)
            second = self._gallery.templates(encoder, leaders) - self._norms.drift(
                space.encoder, encoder
            )
        else:
            second = self._gallery.templates(mirrored_encoder(network.network), leaders)
        both = first + _SECOND_SHARE.at(probe.resolution) * (second - first)
        change = space.seen(both) - space.seen(first)
        for each, share in probe.shares.items():
            for term in network.terms(each):
                if term.space is space:
                    gain[leaders] += share * term.share * (change @ term.direction)
        _, deviation = spread(network, probe)
        return gain * np.float32(self._scanner.shares(probe.resolution)[network] / deviation)

    def _leaders(self, probe: PooledProbe) -> Rows:
        scanned = self._scanner.scores(probe)
        return probe.memo.get(SHORTLIST, probe.among.leading_rows, scanned, SHORTLIST)

    def _fine_patches(self, probe: PooledProbe, leaders: Rows) -> Array | float:
        """`gabor` is not standardised: when it barely separates the leaders, it barely counts."""
        weight = float(np.interp(probe.resolution, (18, 34, 50), (0, 16, 40)))
        if not weight:
            return 0.0
        scores = self._gabor.score(probe, leaders)
        gain: Array = weight * (scores - np.median(scores))
        return gain

    def _shared_pose(self, probe: PooledProbe, leaders: Rows) -> Array | float:
        """Texture takes a rare pose for identity, but then the probe's decoys score high too."""
        # Noise and coverings spoil a face's symmetry too.
        clear = not any(each.is_poor or each.covered for each in probe.shares)
        is_turned = _looks_turned if clear else may_be_turned
        if not any(is_turned(each.face) for each in probe.shares):
            return 0.0
        turned = np.array([is_turned(face) for face in self._gallery.faces(leaders)])
        if not turned.any():
            return 0.0
        lost = self._scanner.decoy_loss(probe, self._scanner.texture)[leaders]
        usual = np.polyval(_USUAL_LOSS, self._scanner.scores(probe)[leaders])
        # Where turned photos are common, the gallery's centre allows for them already.
        allowed = np.interp(self._norms.turned_share, (0.05, 0.15), (0, _LOSS_DEVIATION))
        penalty: Array = _POSE_PENALTY * (lost - usual - allowed).clip(0) * turned
        return penalty


def _looks_turned(face: Face) -> bool:
    """By its points, or by its pixels: a detector often marks a turned head as a frontal one."""
    return may_be_turned(face) or symmetry(face) < _LOPSIDED


def _covered(encoder: Encoder, covering: Covering, region: Region) -> Encoder:
    fingerprint = recipe(1, encoder=encoder.fingerprint, region=region.packed)
    return Encoder(
        "covered", fingerprint, partial(_encode_covered, encoder, covering, region), False
    )


def _encode_covered(
    encoder: Encoder, covering: Covering, region: Region, faces: Sequence[Face]
) -> Array:
    return unit(encoder.encode([covering.filled(face.trimmed(), region) for face in faces]))
