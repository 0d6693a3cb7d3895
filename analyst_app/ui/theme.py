"""The look: pure greys, so that nothing tints a face, and accents safe for colour blindness."""

import zlib
from functools import cache
from string import Template

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication

from analyst_app.base.locations import resource

WELL = "#141414"
"""Behind photos and plots, and inside fields."""
BACKGROUND = "#1c1c1c"
PANEL = "#262626"
RAISED = "#333333"
BORDER = "#3d3d3d"
FAINT = "#757575"
MUTED = "#a8a8a8"
TEXT = "#ebebeb"
ACCENT = "#56b4e9"
ACTION = "#1f6cab"
"""Behind white text: the main button and selections."""
WARNING = "#f0b43c"
DANGER = "#ff8d6b"

GAP = 8
MARGIN = 12
RADIUS = 6

SERIES = ("#56b4e9", "#e69f00", "#2fbf96", "#cc79a7", "#f0e442", "#e8733a", "#9d9df5", "#c9c9c9")
"""After Okabe and Ito, lightened for a dark ground."""
_METHODS = (
    *("fused", "embedding", "gabor-subspace", "gabor", "selected-whitened", "selected", "pca"),
    *("pixels", "bayes", "lda", "ppca", "gabor-16", "ica", "kpca", "pca-mahalanobis", "pc2a"),
    *("lda-shift", "gabor-32"),
)


def method_style(name: str) -> tuple[int, int]:
    """(dash pattern, index in `SERIES`): eight colours are all that stay distinct."""
    place = _METHODS.index(name) if name in _METHODS else zlib.crc32(name.encode()) % 24
    return divmod(place, len(SERIES))


def method_colour(name: str) -> str:
    return SERIES[method_style(name)[1]]


def colour(name: str, alpha: float = 1.0) -> QColor:
    tint = QColor(name)
    tint.setAlphaF(alpha)
    return tint


def font(pixels: int = 13, bold: bool = False) -> QFont:
    """For painted text. Digits have one width, so that columns of numbers line up."""
    return QFont(_font(pixels, bold))


@cache
def _font(pixels: int, bold: bool) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


@cache
def icon(name: str) -> QIcon:
    """One of the drawings in resources/icons."""
    drawing = QIcon(str(resource("icons") / f"{name}.svg")).pixmap(QSize(144, 144), 1.0)
    faded = drawing.copy()
    with QPainter(faded) as painter:  # Qt's own disabled look barely differs on a dark ground.
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(faded.rect(), colour(FAINT, 0.8))
    made = QIcon(drawing)  # An SVG icon would use the faded picture at one size only.
    made.addPixmap(faded, QIcon.Mode.Disabled)
    return made


def apply(app: QApplication) -> None:
    app.setStyle("Fusion")
    body = app.font()
    if body.family() in ("Sans Serif", "DejaVu Sans"):  # Bare Linux: DejaVu is very wide.
        body.setFamilies(["Noto Sans", body.family()])
    body.setPixelSize(13)
    app.setFont(body)
    app.setPalette(_palette())
    values = {name: value for name, value in globals().items() if name.isupper()}
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(values, ICONS=resource("icons").as_posix()))
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(BACKGROUND))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for part, shade in {
        **dict.fromkeys((*texts, role.ToolTipText, role.HighlightedText), TEXT),
        role.Base: WELL,
        role.AlternateBase: BACKGROUND,
        role.ToolTipBase: RAISED,
        role.PlaceholderText: FAINT,
        role.Highlight: ACTION,
        role.Accent: ACCENT,
        role.Link: ACCENT,
    }.items():
        palette.setColor(part, QColor(shade))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(FAINT))
    return palette
