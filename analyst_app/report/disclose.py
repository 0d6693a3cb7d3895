"""Export a case: the report alone, or the bundle. Nothing leaves until it is checked and logged."""

import hashlib
import zipfile
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.private import replacing
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.files import hash_file
from analyst_app.report import render_report
from analyst_app.storage.case import Case, bundle, records
from analyst_app.storage.case.files import changed, open_kept
from analyst_app.storage.case.history import History
from analyst_app.workflows.verify import file_problems


def export_report(case: Case, path: Path, progress: Progress = silent) -> list[str]:
    """Gives warnings."""
    history = _checked(case, path, progress)
    with replacing(path) as partial:
        report = render_report(case, history, progress)
        partial.write_bytes(report.pdf)
        warnings = [*report.warnings, *_omissions(history)]
        if case.writable:
            case.append(records.Export("report", str(path.absolute()), hash_file(partial)))
        else:
            warnings.append(f"The case {case.folder} is read-only, so this export is not logged.")
    return warnings


def export_bundle(case: Case, path: Path, progress: Progress = silent) -> list[str]:
    """Gives warnings."""
    if not case.writable:
        raise Refusal(
            f"The case {case.folder} is read-only, and a bundle must be logged in it. "
            "Make the bundle from a writable copy."
        )
    history = _checked(case, path, progress)
    with replacing(path) as partial:
        report = render_report(case, history, progress)
        with zipfile.ZipFile(partial, "w") as archive:
            writer = bundle.BundleWriter(archive)
            files = history.files()
            _add_files(writer, case, files, progress)
            sha256 = hashlib.sha256(report.pdf).hexdigest()
            history = case.append(records.Export(bundle.REPORT_EXPORT, bundle.REPORT, sha256))
            # Work may have gone on meanwhile, and the bundle must hold all that its log names.
            later = {file: sha for file, sha in history.files().items() if file not in files}
            _add_files(writer, case, later, silent)
            writer.finish(report.pdf, case.events(history))
        case.append(records.Export("disclosure bundle", str(path.absolute()), hash_file(partial)))
    return [*report.warnings, *_omissions(history)]


def _add_files(
    writer: bundle.BundleWriter, case: Case, files: dict[str, str], progress: Progress
) -> None:
    for name in tracked(list(files), "Packing files", progress):
        with open_kept(case.folder, name) as file:
            if writer.add_file(name, file) != files[name]:
                raise Refusal(changed(case.folder / name))


def _checked(case: Case, path: Path, progress: Progress) -> History:
    if case.folder in path.absolute().parent.resolve().parents:
        raise Refusal(f"{path} is among the case's evidence. Choose another folder.")
    history = case.refresh()
    if problems := file_problems(case.folder, history.files(), progress):
        raise Refusal(
            f"The case {case.folder} does not pass its check, so nothing was exported. "
            f"{problems[0]} The verify command lists every fault."
        )
    return history


def _omissions(history: History) -> list[str]:
    missing = history.details.unstated
    return [f"The case does not state its {' or '.join(missing)}."] if missing else []
