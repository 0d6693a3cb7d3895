"""The views of the navigation rail. Each is imported and built when it is first shown."""

import importlib
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from analyst_app.session import Session


@dataclass(frozen=True)
class Page:
    name: str
    """`analyst_app.ui.views.<name>` holds the class `<Name>View`; the icon has this name too."""
    purpose: str
    shows_result: bool = False
    safe_when_blind: bool = False
    """Whether it shows only what the session presents. Blind review hides every other view."""
    manual: str = ""
    """The page of the manual that describes it."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def build(self, session: Session) -> QWidget:
        module = importlib.import_module(f"analyst_app.ui.views.{self.name}")
        view: QWidget = getattr(module, f"{self.title}View")(session)
        view.setAccessibleName(self.title)
        return view


PAGES = {
    page.name: page
    for page in (
        Page("home", "Recent galleries and cases", safe_when_blind=True),
        Page(
            "search",
            "Mark a face and browse its candidates",
            shows_result=True,
            manual="search",
            safe_when_blind=True,
        ),
        Page(
            "evidence",
            "Sort footage into unknown people",
            manual="evidence",
            safe_when_blind=True,
        ),
        Page("gallery", "The known people", manual="galleries"),
        Page(
            "eigenfaces",
            "Why the eigenface methods rank as they do",
            manual="explanations",
            shows_result=True,
            safe_when_blind=True,
        ),
        Page(
            "gabor",
            "Which parts of two faces correspond",
            manual="explanations",
            shows_result=True,
            safe_when_blind=True,
        ),
        Page(
            "compare",
            "Examine a candidate beside the probe",
            manual="examinations",
            shows_result=True,
            safe_when_blind=True,
        ),
        Page("validate", "Measure error rates on your own photos", manual="validation"),
        Page("case", "The record, the log and the report", manual="casework", safe_when_blind=True),
    )
}
