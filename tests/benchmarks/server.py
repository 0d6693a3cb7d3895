"""A gallery on a server on loopback, beside the same gallery in a folder."""

import math
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from unittest import mock

import numpy as np

from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.sources import read_source
from analyst_app.recognition import protocols
from analyst_app.recognition.narrowing import leaders
from analyst_app.recognition.open_set import in_words
from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.workflows.gallery.copying import copy_gallery
from analyst_app.workflows.gallery.enroll import enroll
from analyst_app.workflows.gallery.templates import update_templates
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


def _same_leads(ours, theirs):
    """The figures as a user sees them, and to a hundredth."""
    lists = ([each.photo_id for each in result.candidates] for result in (ours, theirs))
    return next(lists) == next(lists) and all(
        in_words(chance) == in_words(other := theirs.chances[person])
        and math.isclose(chance, other, rel_tol=0.01)
        for person, chance in ours.chances.items()
    )


def _agreement(address, local, queries):
    with Gallery.open(address) as shared, Gallery.open(local) as own:
        searchers = Searcher(shared), Searcher(own)
        pairs = [
            [each.search(replace(q, without_network=True)) for each in searchers] for q in queries
        ]
    same = sum(_same_leads(*pair) for pair in pairs)
    errors = [
        abs(ours.ranks.get(name, 0) / rank - 1)
        for pair in pairs
        for ours, theirs in zip(*(each.candidates for each in pair), strict=True)
        for name, rank in theirs.ranks.items()
        if rank > pair[0].exact_ranks
    ]
    print(f"The same top 20 and by-chance figures: {same} of {len(pairs)} probes")
    print(f"Estimated ranks are out by {np.median(errors):.0%}, and {max(errors):.0%} at worst")


def _real_faces(postgres, folder):
    """Every one is a real person's. They are so few that the sample must shrink too."""
    local, address = folder / "real", postgres.database()
    shutil.rmtree(local, ignore_errors=True)
    with Gallery.create(local) as gallery:
        for name in ("lfw_gallery_2070", "real/gallery", "generic_large"):
            enroll(gallery, read_source(listed(name)))
        update_templates(gallery)
        copy_gallery(gallery, address)
    probes = [*read_source(listed("real/probes"))[::10], *read_source(listed(PROBES[1]))[::10]]
    queries = [Query((ProbeView(each.read(), each.landmarks),)) for each in probes]
    with mock.patch.object(protocols, "MOST_SAMPLED", 500), mock.patch.object(leaders, "_FEW", 0):
        for networks in (True, False):
            with home(folder, networks):
                _agreement(address, local, queries)


def _round_trips(address):
    def counted(work, job):
        before, milliseconds = link.round_trips, timed(job)
        print(f"{work}: {link.round_trips - before} round trips, {milliseconds:,.0f} ms at 20 ms")

    first, _, second, _, third, *_ = _queries()
    with closing(Link(address, _LATENCY)) as link:
        counted("open", lambda: Gallery.open(link.address).close())
        with Gallery.open(link.address) as gallery:
            searcher = Searcher(gallery)
            counted("first search", lambda: searcher.search(first))
            searcher.search(second)
            ranked = []
            counted("a later search's grid", lambda: ranked.append(searcher.rank(third)))
            counted("its By chance", ranked[0].checked)
            counted("enrol 50", lambda: enroll(gallery, read_source(listed("lfw_strangers"))[:50]))


def _after_a_booking(address):
    """The search that follows a colleague's booking, beside one that follows none."""
    queries, booked = list(_queries()), iter(read_source(listed("lfw_strangers"))[50:])
    kinds = {"clear": queries[:50:2], "poor and filtered": queries[51::2]}
    with Gallery.open(address) as gallery, Gallery.open(address) as colleague:
        searcher = Searcher(gallery)
        for name, (first, *others) in kinds.items():
            searcher.search(first)
            usual, after = [], []
            for one, other in zip(others[:9], others[9:], strict=False):
                usual.append(timed(partial(searcher.rank, one)))
                enroll(colleague, [next(booked)])
                after.append(timed(partial(searcher.rank, other)))
            ours, theirs = np.median(after), np.median(usual)
            print(f"Ranking a {name} probe: {ours:.0f} ms after a booking, otherwise {theirs:.0f}")


def _in_a_fresh_window(gallery, **options):
    """60 searches, in a process that opens no other gallery."""
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(in_the_window, gallery, 9, **options).result()


def _memory(address):
    """More than a sample pass this filter at either size, so that both do the same work."""
    _, resident = _in_a_fresh_window(address, conditions=FILTER[:1])
    print(f"After 60 searches the window has {resident:,.0f} MB resident")


def _searching(address, local, without_network=False):
    print("With no network:" if without_network else "With the network:")
    ours, theirs = (
        _in_a_fresh_window(at, without_network=without_network)[0] for at in (address, local)
    )
    for name in ours:
        _beside(f"marker to grid, {name}", ours[name][0], theirs[name][0])
        _beside("    then By chance and the other ranks", ours[name][1], theirs[name][1])
    words = read_source(listed(PROBES[0]))[0].path, "--face", 1
    words += ("--without-network",) * without_network
    once = (command_cost("search", at, *words)[0] for at in (address, local))
    _beside("the search command", *once, "s")


def server(options):
    """The targets for marker to grid are 3x at 100,000 faces, and 5x at a million."""
    options.folder.chmod(0o711)  # The server may run as another user.
    with home(options.folder, True), closing(Server(durable_in=options.folder)) as postgres:
        _enrolling(postgres, options.folder)
        _real_faces(postgres, options.folder)
        _memory(_copied(postgres, options.folder, 10_000)[0])
        address, local = _copied(postgres, options.folder, options.faces)
        _memory(address)
        _searching(address, local)
        _agreement(address, local, _queries())
        with home(options.folder, False):
            _searching(address, local, without_network=True)
            _agreement(address, local, _queries())
        _round_trips(address)  # These come last, as they enrol.
        _after_a_booking(address)
