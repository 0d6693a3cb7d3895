"""Export a case: the report alone, or the bundle. Nothing leaves until it is checked and logged."""

import hashlib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.storage.case import Case, bundle, records
from analyst_app.storage.case.files import changed, open_kept
from analyst_app.storage.case.history import History
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import BUNDLE, REPORT, ExportKind, exporting
from analyst_app.workflows.findings.statements import disputes_statement, set_aside_statement
from analyst_app.workflows.verify import file_problems


@dataclass(frozen=True)
class Report:
    pdf: bytes
    warnings: tuple[str, ...]


Renderer = Callable[[Case, History, Progress], Report]
"""Drawing needs Qt, so the front end hands it in."""
Exporter = Callable[[Case, Destination, Renderer, Progress], list[str]]


def export_report(
    case: Case,
    to: Destination,
    render: Renderer,
    progress: Progress = silent,
    kind: ExportKind = REPORT,
) -> list[str]:
    """Gives warnings."""
    with exporting(kind, to, case) as export:
        history = _checked(case, progress)
        report = render(case, history, progress)
        export.file.write_bytes(report.pdf)
    return [*report.warnings, *_omissions(history), *export.warnings]


def export_bundle(
    case: Case, to: Destination, render: Renderer, progress: Progress = silent
) -> list[str]:
    """Gives warnings."""
    if not case.writable:
        raise Refusal(
            f"The case {case.folder} is read-only, and a bundle must be logged in it. "
            "Make the bundle from a writable copy."
        )
    with exporting(BUNDLE, to, case) as export:
        history = _checked(case, progress)
        report = render(case, history, progress)
        with zipfile.ZipFile(export.file, "w") as archive:
            writer = bundle.BundleWriter(archive)
            files = history.files()
            _add_files(writer, case, files, progress)
            sha256 = hashlib.sha256(report.pdf).hexdigest()
            history = case.append(records.Export(bundle.REPORT_EXPORT, bundle.REPORT, sha256))
            # Work may have gone on meanwhile, and the bundle must hold all that its log names.
            later = {file: sha for file, sha in history.files().items() if file not in files}
            _add_files(writer, case, later, silent)
            writer.finish(report.pdf, case.events(history))
    return [*report.warnings, *_omissions(history)]


def _add_files(
    writer: bundle.BundleWriter, case: Case, files: dict[str, str], progress: Progress
) -> None:
    for name in tracked(list(files), "Packing files", progress):
        with open_kept(case.folder, name) as file:
            if writer.add_file(name, file) != files[name]:
                raise Refusal(changed(case.folder / name))


def _checked(case: Case, progress: Progress) -> History:
    history = case.refresh()
    if problems := file_problems(case.folder, history.files(), progress):
        raise Refusal(
            f"The case {case.folder} does not pass its check, so nothing was exported. "
            f"{problems[0]} The verify command lists every fault."
        )
    return history


def _omissions(history: History) -> list[str]:
    missing = history.details.unstated
    unstated = f"The case does not state its {' or '.join(missing)}." if missing else ""
    told = unstated, disputes_statement(history.disputes), set_aside_statement(history)
    return [each for each in told if each]
