"""What the Eigenfaces view says about its pictures."""

from analyst_app.ui.views.eigenfaces.scene import EigenfacesScene
from analyst_app.ui.views.eigenfaces.tiles import MEAN

FAMILY_TIPS = {
    "Eigenfaces": "Each tile is an axis: one way in which faces in general differ most.",
    "Fisherfaces": "Each tile is an axis: one way in which this gallery’s people differ most.",
    "Intra-eigenfaces": "Each tile is an axis: one way in which photos of one person differ.",
    "Independent components": "Each tile is an axis: one way in which faces differ by itself.",
}
ABOUT_TILES = "Blue ones are in use."
ABOUT_DECAY = "How much faces vary along each axis. The first few hold the most."
ABOUT_SPREAD = "High and to the left is best: people differ there, and one person’s photos do not."


def axis_facts(scene: EigenfacesScene, axis: int) -> str:
    if axis == MEAN:
        return "The average face. The axes measure how a face departs from it."
    basis, used = scene.tiles.basis, scene.used.tolist()
    turn = f"choice {used.index(axis) + 1}" if axis in used else "not used"
    facts = [f"{basis.noun} {axis + 1}: {turn}"]
    if spread := basis.variation:
        ratio = spread.blended(scene.settings.eta)[axis] / spread.within[axis]
        facts.append(f"between ÷ within {ratio:.2f}")
    if scene.pair and axis in used:
        facts.append(f"{scene.pair.standing.shares[axis]:.1%} of the distance")
    return " · ".join(facts)
