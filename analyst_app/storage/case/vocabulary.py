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


CANDIDATE_OUTCOMES = (Outcome.LEAD, Outcome.EXCLUDED, Outcome.INCONCLUSIVE)
SEARCH_OUTCOMES = (Outcome.NO_VIABLE_CANDIDATE, Outcome.PROBE_UNSUITABLE)
CAUTION = "Investigative lead, not an identification"
