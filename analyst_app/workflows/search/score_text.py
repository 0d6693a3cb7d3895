"""How a score is shown, in the window, the terminal and the report."""

from analyst_app.recognition.open_set import in_words

STRANGERS_SCORE = "Strangers score this high"
_PLAIN_NAMES = {
    "fused": "Combined",
    "embedding": "Face network",
    "gabor-subspace": "Texture",
    "gabor": "Small patches",
    "gabor-32": "Large patches",
    "gabor-16": "Whole face",
    "selected": "Shading",
    "selected-whitened": "Shading, evened",
    "pca": "Broad shading",
    "pca-mahalanobis": "Broad, evened",
    "pixels": "Plain pixels",
    "pc2a": "Rows, columns",
    "lda": "Gallery-trained",
    "lda-shift": "Shift-trained",
    "ppca": "Person model",
    "bayes": "Usual change",
    "ica": "Separate parts",
    "kpca": "Curved shading",
}


def plain_name(method: str) -> str:
    """For someone who has not read the papers. A method that has none goes by its own."""
    return _PLAIN_NAMES.get(method, method)


def both_names(method: str) -> str:
    """With the name that options, logs and the papers use."""
    return f"{plain_name(method)} ({method})" if method in _PLAIN_NAMES else method


def chance_sentence(chance: float) -> str:
    return f"{STRANGERS_SCORE} in {in_words(chance)}."


def score_text(score: float) -> str:
    """Three or four digits, whatever the method's scale."""
    decimals = 3 if abs(score) < 1 else 2 if abs(score) < 10 else 1 if abs(score) < 1000 else 0
    return f"{score:.{decimals}f}".replace("-", "−")


def rank_figure(rank: int, exact_ranks: int | None) -> str:
    """An estimate is rounded to two digits, and marked. Thousands keep it short."""
    if exact_ranks is None or rank <= exact_ranks:
        return str(rank)
    rounded = round(rank, 2 - len(str(rank)))
    return f"≈{rounded}" if rounded < 10_000 else f"≈{rounded // 1000}k"


def rank_mark(rank: int, exact_ranks: int | None) -> str:
    """For a card, where a bare number would pass for a score."""
    figure = rank_figure(rank, exact_ranks)
    return f"#{figure}" if figure.isdigit() else figure


def estimates_note(exact_ranks: int | None) -> str:
    """Empty where every rank is exact."""
    if exact_ranks is None:
        return ""
    return f"A method’s ranks beyond {exact_ranks:,} are estimated from a sample."


def bar_length(score: float, ends: tuple[float, float]) -> float:
    """From 0 at the search's typical score to 1 at its best."""
    typical, best = ends
    return min(max((score - typical) / (best - typical), 0.0), 1.0) if best > typical else 1.0
