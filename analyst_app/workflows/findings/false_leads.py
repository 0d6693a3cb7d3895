"""How likely a stranger is to stand out, in the one wording of the window and the reports."""

from analyst_app.base.wording import counted
from analyst_app.recognition.open_set import STANDS_OUT, any_false_lead


def false_lead_sentence(searches: int) -> str:
    """Many searches make a rare thing likely."""
    rate = f"A stranger stands out by chance in about 1 search in {1 / STANDS_OUT:.0f}"
    if searches <= 1:
        return f"{rate}."
    if (some := any_false_lead(searches)) < 0.5:
        return f"{rate}, so {searches} searches have about a 1 in {1 / some:.0f} chance of one."
    expected = counted(round(searches * STANDS_OUT), "such stranger")
    return f"{rate}, so expect about {expected} in {searches:,} searches."
