"""Gallery jobs to run in another process, where they can be killed, starved or unprivileged."""

import multiprocessing
import os
import random
import signal
import sys
import time
from contextlib import contextmanager
from importlib import import_module
from unittest.mock import patch

import pytest

from analyst_app.base.errors import describe
from analyst_app.faces.face import Face
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery import copying as copies
from analyst_app.workflows.gallery import enroll as enrolment
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.search.searcher import Searcher
from tests.support import crowd, narrowed

if sys.platform == "win32":
    _context, KILL = multiprocessing.get_context("spawn"), signal.SIGTERM  # It cannot be caught.
else:
    _context, KILL = multiprocessing.get_context("forkserver"), signal.SIGKILL
    # Loaded once, and before a job gives up the right to read Python's own files.
    _SQL = ["analyst_app.storage.sql.gallery", "sqlalchemy.dialects.sqlite"]
    _context.set_forkserver_preload(
        [__name__, *_SQL, "filelock", "mmap", "numpy.random", "numpy.testing", "pytest"]
    )


def encoders(fingerprint="1"):
    return [crowd.encoder("one", fingerprint), crowd.encoder("two", fingerprint, 40)]


@contextmanager
def started(job, *arguments):
    """The running process, and a pipe that carries whatever it acknowledges."""
    if job is with_room_for and sys.platform == "win32":
        pytest.skip("Windows cannot limit the size of one process's files")
    ours, theirs = _context.Pipe(duplex=False)
    process = _context.Process(target=_run, args=(theirs, job, arguments))
    process.start()
    theirs.close()
    try:
        assert ours.recv() == "ready"
        yield process, ours
    finally:
        process.kill()
        process.join()
        ours.close()


def heard(pipe):
    said = []
    while True:
        try:
            said.append(pipe.recv())
        except (EOFError, BrokenPipeError):
            return said


def finished(job, *arguments):
    """(what it said, the seconds it took)."""
    with started(job, *arguments) as (_, pipe):
        begun = time.monotonic()
        return heard(pipe), time.monotonic() - begun


def killed(seconds, job, *arguments):
    with started(job, *arguments) as (process, pipe):
        time.sleep(seconds)
        process.kill()
        return heard(pipe)


def moments(seconds, count):
    """So many delays, one in each equal part of a job that takes this long."""
    chance = random.Random(0)
    return [seconds * (part + chance.random()) / count for part in range(count)]


def _run(pipe, job, arguments):
    enrolment.default_encoders = lambda gallery: encoders()
    enrolment.cut_face = Face.cut
    enrolment._SAVE_EVERY = 0
    pipe.send("ready")
    try:
        job(pipe.send, *arguments)
    except Exception as error:
        pipe.send(describe(error))


def enrolling(say, folder, entries):
    with Gallery.create(folder) as gallery:
        for start in range(0, len(entries), 4):
            enrolment.enroll(gallery, entries[start : start + 4])
            say(min(start + 4, len(entries)))


def removing(say, folder, numbers):
    with Gallery.open(folder) as gallery:
        for number in numbers:
            remove_people(gallery, gallery.matching(crowd.name_of(number)).tolist())
            say(number)


CORRECTIONS = (
    lambda gallery: people.merge_people(gallery, 1, [2, 3]),
    lambda gallery: people.edit_record(gallery, 2, "Renamed", {"born": "1980"}),
    lambda gallery: people.move_photo(gallery, 3, 4),
    lambda gallery: people.split_person(gallery, [2]),
    lambda gallery: people.keep_apart(gallery, 4, 5),
    *[people.undo] * 5,
)


def filing(location):
    """Who has each of the photos that `CORRECTIONS` touch, and what could be undone."""
    with Gallery.open(location) as gallery:
        filed = [(it.person_id, it.record_id, it.subject) for it in gallery.photos([1, 2, 3, 4])]
        return filed, set(gallery.dismissed()), len(gallery.changes())


def correcting(say, location, start=0):
    with Gallery.open(location) as gallery:
        for number, correct in list(enumerate(CORRECTIONS, 1))[start:]:
            correct(gallery)
            say(number)


def filings(location):
    """After none of the corrections, and after each."""
    found = [filing(location)]
    correcting(lambda _: found.append(filing(location)), location)
    return found


def copying(say, source, target):
    with (
        patch.multiple(
            copies,
            load_models=lambda model: None,
            stored_encoders=lambda models: encoders(),
            calibration_encoders=lambda models: [],
        ),
        Gallery.open(source) as gallery,
    ):
        say(copies.copy_gallery(gallery, target)[0].faces)


def opening(say, folder):
    """Which migrates a gallery or a case of an earlier format."""
    from analyst_app.storage.case import Case, is_case

    (Case if is_case(folder) else Gallery).open(folder).close()


def updating(say, folder, fingerprint):
    with Gallery.open(folder) as gallery:
        crowd.assert_true_templates(gallery, *encoders(fingerprint))
        gallery.drop_superseded(encoders(fingerprint))
        say("updated")


def doing_everything(say, location, first):
    """Four times: enrol three people, merge two of them, erase the third, and search."""
    narrowed.use_small_samples()
    with Gallery.create(location) as gallery:
        searcher = Searcher(gallery)
        for start in range(first, first + 12, 3):
            numbers = range(start, start + 3)
            crowd.add(gallery, numbers, encoders())
            kept, merged, erased = (gallery.person_named(crowd.name_of(n)).id for n in numbers)
            people.merge_people(gallery, kept, [merged])
            remove_people(gallery, [erased])
            snapshot, (encoder, _) = gallery.snapshot(encoders()), encoders()
            probe = encoder.encode([crowd.speck(start + 1)])
            assert snapshot.people[abs(snapshot.templates(encoder) - probe).sum(1).argmin()] == kept
            result = searcher.rank(narrowed.query_for(8)).result
            assert result.exact_ranks and result.candidates[0].person_id == 9
    say("done")


def with_room_for(say, limit, job, *arguments):
    """No file can grow past `limit` bytes, as on a disk that fills."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    job(say, *arguments)


def as_a_reader(say, folder):
    """Search a folder that cannot be written, then try to change it."""
    import_module("urllib.request")  # The other account may not be able to load it on use.
    if sys.platform != "win32" and os.geteuid() == 0:  # Root ignores permissions.
        os.setuid(65534)
    with Gallery.open(folder) as gallery:
        crowd.assert_true_templates(gallery, *encoders(), *encoders("not yet made"))
        say(gallery.photo(1).subject)
        remove_people(gallery, [1])
