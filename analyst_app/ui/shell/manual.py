"""The manual, read from the program's own files. It never follows a link to anywhere else."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from analyst_app.base.locations import manual_folder
from analyst_app.ui import theme
from analyst_app.ui.widgets.layout import column, holder, row

FIRST_PAGE = "walkthrough"
_ORDER = (
    FIRST_PAGE,
    "search",
    "evidence",
    "galleries",
    "examinations",
    "casework",
    "reports",
    "explanations",
    "validation",
    "networks",
    "limits",
    "glossary",
)
"""The others follow by name."""
_PICTURE = re.compile(r"!\[[^\]]*\]\(([^)]*)\)")
_PICTURE_WIDTH = 720


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Face Analyst manual")
        texts = {file.stem: file.read_text("utf-8") for file in manual_folder().glob("*.md")}
        names = [*(name for name in _ORDER if name in texts), *sorted(texts.keys() - _ORDER)]
        self.pages = {name: texts[name] for name in names}
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setAccessibleName("Pages")
        self.contents.addItems([text.partition("\n")[0][2:] for text in self.pages.values()])
        self.contents.currentRowChanged.connect(lambda place: self._load(names[place]))
        self.words = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.words.setAccessibleName(self.words.placeholderText())
        self.words.textChanged.connect(self._filter)
        self.words.returnPressed.connect(self._find_next)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("The page")
        self.text.anchorClicked.connect(self._follow)
        side = holder(column(self.words, self.contents))
        side.setFixedWidth(250)
        self.setLayout(row(side, self.text, margin=theme.MARGIN))
        self.resize(1080, 680)

    @property
    def page(self) -> str:
        return list(self.pages)[self.contents.currentRow()]

    def turn_to(self, page: str, heading: str = "") -> None:
        """`heading` is spelt as a link to it is."""
        self.words.clear()
        if page in self.pages:
            self.contents.setCurrentRow(list(self.pages).index(page))
        for block in _blocks(self.text.document()):
            if block.blockFormat().headingLevel() and _slug(block.text()) == heading:
                self.text.moveCursor(QTextCursor.MoveOperation.End)  # So that it lands at the top.
                self.text.setTextCursor(QTextCursor(block))
                return

    def _load(self, page: str) -> None:
        document, text = self.text.document(), self.pages[page]
        # An installed manual has no screenshots: the sample faces are not ours to pass on.
        files = {name: manual_folder() / name for name in _PICTURE.findall(text)}
        document.setDefaultFont(theme.font(14))
        document.setMarkdown(_PICTURE.sub(lambda it: it[0] * files[it[1]].is_file(), text))
        for name, file in files.items():
            if file.is_file():
                smooth = Qt.TransformationMode.SmoothTransformation
                picture = QImage(file).scaledToWidth(_PICTURE_WIDTH, smooth)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        _space_out(document)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            self.turn_to(link.path().removesuffix(".md") or self.page, link.fragment())

    def _filter(self, words: str) -> None:
        """Only the pages that hold the words stay in the list."""
        holding = [words.casefold() in " ".join(t.casefold().split()) for t in self.pages.values()]
        for place, holds in enumerate(holding):
            self.contents.setRowHidden(place, not holds)
        if words and any(holding):
            if not holding[self.contents.currentRow()]:
                self.contents.setCurrentRow(holding.index(True))
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if not self.text.find(self.words.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.words.text())


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _space_out(document: QTextDocument) -> None:
    """Qt sets Markdown tightly, and no style sheet reaches it."""
    document.setDocumentMargin(20)
    for block in _blocks(document):
        shape = block.blockFormat()
        if shape.headingLevel():
            shape.setTopMargin(22)
            shape.setBottomMargin(8)
        elif not (QTextCursor(block).currentTable() or shape.nonBreakableLines()):
            shape.setTopMargin(10)
        shape.setNonBreakableLines(False)
        QTextCursor(block).setBlockFormat(shape)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            grid = table.format()
            grid.setCellPadding(5)
            grid.setBorderBrush(theme.colour(theme.BORDER))
            grid.setTopMargin(8)
            grid.setBottomMargin(8)
            table.setFormat(grid)
