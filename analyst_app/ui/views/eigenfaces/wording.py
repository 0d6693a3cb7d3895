"""What the Eigenfaces view says about its pictures."""

from analyst_app.ui.views.eigenfaces.scene import EigenfacesScene
from analyst_app.ui.views.eigenfaces.tiles import MEAN

FAMILY_TIPS = {
    "Eigenfaces": "The ways in which the generic set’s faces differ most.",
    "Fisherfaces": "The ways in which this gallery’s people differ, against how each one varies.",
    "Intra-eigenfaces": "The ways in which photos of one person differ: light, pose, expression.",
    "Independent components": "Ways in which faces differ that do not go together.",
}
ABOUT_DECAY = "How strong each axis is. Those in use are blue. Click a point to see its tile."
ABOUT_SPREAD = (
    "A telling eigenface lies high and to the left: people differ along it, and photos of one "
    "person do not. Those in use are blue. Click a point to see its tile."
)


def axis_facts(scene: EigenfacesScene, axis: int) -> str:
    if axis == MEAN:
        return "The mean face. A face is rebuilt by adding some of each axis in use to it."
    basis, used = scene.tiles.basis, scene.used.tolist()
    turn = f"choice {used.index(axis) + 1}" if axis in used else "not used"
    facts = [f"{basis.noun} {axis + 1}: {turn}"]
    if spread := basis.variation:
        ratio = spread.blended(scene.settings.eta)[axis] / spread.within[axis]
        facts.append(f"between ÷ within {ratio:.2f}")
    if scene.pair and axis in used:
        facts.append(f"{scene.pair.standing.shares[axis]:.1%} of the distance")
    return " · ".join(facts)
