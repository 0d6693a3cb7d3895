"""How a score is shown, in the window, the terminal and the report."""


def score_text(score: float) -> str:
    """Three or four digits, whatever the method's scale."""
    decimals = 3 if abs(score) < 1 else 2 if abs(score) < 10 else 1 if abs(score) < 1000 else 0
    return f"{score:.{decimals}f}".replace("-", "−")


def bar_length(score: float, ends: tuple[float, float]) -> float:
    """From 0 at the search's typical score to 1 at its best."""
    typical, best = ends
    return min(max((score - typical) / (best - typical), 0.0), 1.0) if best > typical else 1.0
