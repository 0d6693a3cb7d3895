"""A gallery on a server on loopback, beside the same gallery in a folder."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.sources import read_source
from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.workflows.gallery.copying import copy_gallery
from analyst_app.workflows.gallery.enroll import enroll
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import command_cost, home, listed, timed
from tests.benchmarks.searching import FILTER, PROBES, in_the_window
from tests.support.link import Link
from tests.support.server import Server

_LATENCY = 0.02


def _beside(work, ours, local, unit="ms"):
    print(f"{work}: {ours:,.1f} {unit} on the server, {local:,.1f} local, {ours / local:.2f}x")


def _enrolling(postgres, folder):
    write_face_list(source := folder / "enrolled.csv", read_source(listed("lfw_gallery_1000")))
    shutil.rmtree(local := folder / "enrolled", ignore_errors=True)
    ours, theirs = (command_cost("enroll", at, source)[0] for at in (postgres.database(), local))
    _beside("enroll 1,000 photos (target 1.5x)", ours, theirs, "s")


def _copied(postgres, folder, faces):
    local, address = large_gallery(folder, faces), postgres.database()
    with Gallery.open(local) as gallery:
        seconds = timed(lambda: copy_gallery(gallery, address)) / 1000
    postgres.sql("VACUUM ANALYZE", address.name)
    ((size,),) = postgres.sql(f"SELECT pg_database_size('{address.name}')")
    opening = timed(lambda: Gallery.open(address).close(), 21)
    print(
        f"{faces:,} faces: copied in {seconds:.0f} s, {size >> 20:,} MB; opens in {opening:.0f} ms"
    )
    return address, local


def _queries():
    for probes in PROBES:
        for number, entry in enumerate(read_source(listed(probes))[:50]):
            where = tuple(map(Condition.parse, FILTER * (number % 2)))
            yield Query((ProbeView(entry.read(), entry.landmarks),), where=where)


def _agreement(address, local):
    def leads(searcher, query):
        result = searcher.search(query)
        return [(each.person_id, each.score, result.chance(each)) for each in result.candidates]

    with Gallery.open(address) as shared, Gallery.open(local) as own:
        ours, theirs = Searcher(shared), Searcher(own)
        _beside("ready for the first search", timed(ours.ranker), timed(theirs.ranker))
        same = [leads(ours, query) == leads(theirs, query) for query in _queries()]
    print(f"The same top 20, scores and by-chance figures: {sum(same)} of {len(same)} probes")


def _round_trips(address):
    def counted(work, job):
        before, milliseconds = link.round_trips, timed(job)
        print(f"{work}: {link.round_trips - before} round trips, {milliseconds:,.0f} ms at 20 ms")

    first, second, third, *_ = _queries()
    with closing(Link(address, _LATENCY)) as link:
        counted("open", lambda: Gallery.open(link.address).close())
        with Gallery.open(link.address) as gallery:
            searcher = Searcher(gallery)
            counted("first search", lambda: searcher.search(first))
            searcher.search(second)
            counted("search", lambda: searcher.search(third))
            counted("enrol 50", lambda: enroll(gallery, read_source(listed("lfw_strangers"))[:50]))


def _exact_scan(postgres, address):
    """What pgvector would take to pick the best 1,000 by one kind of template."""
    for encoder, width, count in postgres.sql(
        "SELECT encoder, max(vector_dims(template)), count(*) FROM templates GROUP BY 1",
        address.name,
    ):
        scan = f"SELECT slot FROM templates WHERE encoder = '{encoder}' ORDER BY template <#> %s"
        with postgres.connect(address.name) as db:
            probe = [str([1] * width)]
            time = timed(lambda: db.execute(f"{scan} LIMIT 1000", probe), 3)  # noqa: B023
        print(f"exact scan of {count:,} {encoder.split('.')[0]} of {width}: {time:.0f} ms")


def server(options):
    options.folder.chmod(0o711)  # The server may run as another user.
    with home(options.folder, True), closing(Server(durable_in=options.folder)) as postgres:
        _enrolling(postgres, options.folder)
        small, _ = _copied(postgres, options.folder, 100)
        address, local = _copied(postgres, options.folder, options.faces)
        measured = []
        for gallery in (address, local, small):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                measured.append(fresh.submit(in_the_window, gallery).result())
        (ours, resident), (theirs, _), (_, least) = measured
        for name in ours:
            _beside(f"marker to grid, {name} (target 3x)", ours[name][0], theirs[name][0])
        print(f"Resident: {resident:,.0f} MB, and {least:,.0f} MB with 100 faces")
        _agreement(address, local)
        _round_trips(address)
        _exact_scan(postgres, address)
