"""Rows, columns and panels with the product's spacing."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from analyst_app.ui import theme
from analyst_app.ui.widgets.text import label

Item = QWidget | QLayout | None
"""None is a stretch."""
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, grow: Item = None, margin: int = 0, gap: int = theme.GAP) -> QHBoxLayout:
    """`grow` names the item that takes the spare room."""
    return _fill(QHBoxLayout(), items, grow, margin, gap)


def column(*items: Item, grow: Item = None, margin: int = 0, gap: int = theme.GAP) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, grow, margin, gap)


def _fill(box: Box, items: tuple[Item, ...], grow: Item, margin: int, gap: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def holder(layout: QLayout) -> QWidget:
    """A layout as a widget, for a splitter, tab or stack."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def splitter(
    name: str, *parts: tuple[QWidget, int], vertical: bool = False, grow: int | None = None
) -> QSplitter:
    """(widget, starting size) pairs. The window remembers the sizes under `name`.

    `grow` is the part that takes all spare room, which is otherwise shared.
    """
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setObjectName(name)
    made.setChildrenCollapsible(False)
    for widget, _ in parts:
        made.addWidget(widget)
    if grow is not None:
        made.setStretchFactor(grow, 1)
    made.setSizes([size for _, size in parts])
    return made


class Card(QFrame):
    """A raised panel. Add to `body`, or to `header` for controls beside the title."""

    def __init__(self, title: str = "", *items: Item, grow: Item = None) -> None:
        super().__init__()
        self.title = label(title, "heading")
        self.header = row(self.title, None)
        self.body = column(self.header, *items, grow=grow, margin=theme.MARGIN)
        self.setLayout(self.body)
        self.title.setVisible(bool(title))
        self.setAccessibleName(title)
