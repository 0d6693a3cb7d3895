"""Check a gallery, a case or a disclosure bundle against its own log."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.base.wording import counted
from analyst_app.storage import audit, personal_log
from analyst_app.storage.audit import Event
from analyst_app.storage.case import bundle, is_case, records
from analyst_app.storage.case.case import read_log
from analyst_app.storage.case.files import changed, open_kept
from analyst_app.storage.case.history import History, logged
from analyst_app.storage.gallery import Location, ServerAddress, is_gallery
from analyst_app.workflows.gallery.verify import verify_gallery


@dataclass(frozen=True)
class Verdict:
    kind: str
    problems: list[str]
    entries: int | None = None
    files: int | None = None
    head: str | None = None

    @property
    def summary(self) -> str:
        if self.problems:
            return f"This {self.kind} has {counted(len(self.problems), 'problem')}."
        if self.entries is None or self.files is None:
            return f"This {self.kind} is intact."
        return (
            f"This {self.kind} is intact: {counted(self.entries, 'log entry', 'log entries')} "
            f"and {counted(self.files, 'file')} match their hashes."
        )


def verify(path: Location, head: str | None = None, progress: Progress = silent) -> Verdict:
    """`head` is a hash printed in a report: a log cut short or rewritten no longer holds it."""
    if head is not None:
        head = "".join(head.lower().split())
        if not re.fullmatch("[0-9a-f]{64}", head):
            raise Refusal("A head is 64 hexadecimal digits, as printed at the foot of a report.")
    if isinstance(path, Path) and is_case(path):
        return _verify_case(path, head, progress)
    if isinstance(path, ServerAddress) or is_gallery(path):
        if head:
            raise Refusal(f"{path} is a gallery; a report's head is checked against its case.")
        return Verdict("gallery", verify_gallery(path, progress))
    if personal_log.is_personal_log(path):
        if head:
            raise Refusal(f"{path} is a personal log; a report's head is checked against its case.")
        events, problems = personal_log.read(path)
        return Verdict("personal log", problems, head=events[-1].hash if events else None)
    if bundle.is_bundle(path):
        with bundle.open_bundle(path) as members:
            return _verify_bundle(members, head, progress)
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    raise Refusal(f"{path} is not a gallery, a case or a whole disclosure bundle.")


def file_problems(folder: Path, files: Mapping[str, str], progress: Progress) -> list[str]:
    """A sentence for each of a case's files that is missing or does not have its hash."""
    problems: list[str] = []
    for file in tracked(list(files), "Checking files", progress):
        if not (folder / file).is_symlink() and not (folder / file).exists():
            problems.append(f"{file} is missing.")
        elif _digest(file, partial(open_kept, folder, file), problems) not in (None, files[file]):
            problems.append(changed(file))
    return problems


def _verify_case(folder: Path, head: str | None, progress: Progress) -> Verdict:
    events, problems = read_log(folder)
    files = _understood(events, problems).files()
    problems += _head_problems(events, head)
    problems += file_problems(folder, files, progress)
    return Verdict("case", problems, len(events), len(files), events[-1].hash if events else None)


def _verify_bundle(members: bundle.Members, head: str | None, progress: Progress) -> Verdict:
    problems: list[str] = []
    events = bundle.read_log(members, problems) if bundle.LOG in members else []
    problems += audit.check(events)
    history = _understood(events, problems)
    problems += _head_problems(events, head)
    logged_files = history.files()
    last = history.head.record if history.entries else None
    if isinstance(last, records.Export) and last.kind == bundle.REPORT_EXPORT:
        logged_files[bundle.REPORT] = last.sha256
    else:
        problems.append("The log does not end with the bundle's report: it has been cut short.")
    checksums = bundle.read_checksums(members) if bundle.CHECKSUMS in members else {}
    expected = {*logged_files, *bundle.FIXED_FILES}
    for name in tracked(sorted({*expected, *checksums, *members}), "Checking files", progress):
        if name not in members:
            problems.append(f"{name} is missing.")
        elif name not in expected:
            problems.append(f"{name} has been added: the log does not name it.")
        elif name != bundle.CHECKSUMS and (found := _digest(name, members[name], problems)):
            if found != logged_files.get(name, found):
                problems.append(changed(name))
            elif checksums and found != checksums.get(name):
                problems.append(f"{name} does not match its line in {bundle.CHECKSUMS}.")
    if bundle.CHECKSUMS in members and not checksums:
        problems.append(f"{bundle.CHECKSUMS} is empty.")
    newest = events[-1].hash if events else None
    return Verdict("disclosure bundle", problems, len(events), len(members), newest)


def _understood(events: Sequence[Event], problems: list[str]) -> History:
    """As much as can be read, so that files are checked even when the log is broken."""
    entries = []
    for event in events:
        try:
            entries.append(logged(event))
        except ValueError as error:
            if event.intact:  # A changed entry has been named already.
                problems.append(str(error))
    history = History(tuple(entries))
    if not problems:
        try:
            history.check_references(len(entries))
        except ValueError as error:
            problems.append(str(error))
    return history


def _head_problems(events: Sequence[Event], head: str | None) -> Iterator[str]:
    if head and all(event.hash != head for event in events):
        yield f"No log entry has the hash {head}: the log was cut short or rewritten since."


def _digest(name: str, opener: Callable[[], IO[bytes]], problems: list[str]) -> str | None:
    try:
        with opener() as file:
            return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()
    except Refusal as refusal:
        problems.append(str(refusal))
    except (OSError, *bundle.UNREADABLE) as error:
        problems.append(f"{name} is damaged and cannot be read ({error}).")
    return None
