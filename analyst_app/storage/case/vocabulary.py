"""The words of a review. The values are stored in logs, so they never change."""

from enum import StrEnum


class FacialComponent(StrEnum):
    """The facial components of FISWG's feature list for morphological analysis."""

    SKIN = "skin"
    OUTLINE = "face and head outline"
    COMPOSITION = "composition"
    HAIR = "hair"
    FOREHEAD = "forehead"
    EYEBROWS = "eyebrows"
    EYES = "eyes"
    CHEEKS = "cheeks"
    NOSE = "nose"
    EARS = "ears"
    MOUTH = "mouth"
    CHIN = "chin and jawline"
    NECK = "neck"
    FACIAL_HAIR = "facial hair"
    FACIAL_LINES = "facial lines"
    SCARS = "scars"
    MARKS = "marks"
    ALTERATIONS = "alterations"
    OTHER = "other"

    @property
    def number(self) -> int:
        """What labels this component's marks on a photo."""
        return list(FacialComponent).index(self) + 1


class Finding(StrEnum):
    SIMILAR = "similar"
    DIFFERENT = "different"
    NOT_VISIBLE = "not visible"


class Outcome(StrEnum):
    LEAD = "investigative lead"
    EXCLUDED = "excluded"
    INCONCLUSIVE = "inconclusive"
    NO_VIABLE_CANDIDATE = "no viable candidate"
    PROBE_UNSUITABLE = "probe unsuitable"


class Support(StrEnum):
    """How far the features support one proposition over the other, in a one-to-one comparison."""

    STRONG_SAME = "strong support for the same person"
    MODERATE_SAME = "moderate support for the same person"
    LIMITED_SAME = "limited support for the same person"
    NEITHER = "no support either way"
    LIMITED_DIFFERENT = "limited support for different people"
    MODERATE_DIFFERENT = "moderate support for different people"
    STRONG_DIFFERENT = "strong support for different people"


SUPPORT_FOR = {
    Outcome.INCONCLUSIVE: tuple(Support)[2:5],
    Outcome.LEAD: tuple(Support)[:3],
    Outcome.EXCLUDED: tuple(Support)[4:],
}
"""The grades that can go with each outcome."""
CANDIDATE_OUTCOMES = (Outcome.LEAD, Outcome.EXCLUDED, Outcome.INCONCLUSIVE)
SEARCH_OUTCOMES = (Outcome.NO_VIABLE_CANDIDATE, Outcome.PROBE_UNSUITABLE)
CAUTION = "Investigative lead, not an identification"
