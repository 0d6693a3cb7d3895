"""ANALYST_APP_KILLS=100 kills a client, and the server, at that many moments."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.search.searcher import Searcher
from tests.support import crowd, narrowed
from tests.support import gallery_faults as faults
from tests.support.drawn import save_photo
from tests.support.link import Link
from tests.support.server import Server

KILLS = int(os.environ.get("ANALYST_APP_KILLS", 4))


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return [save_photo(folder, n // 2, n % 2, size=(80, 100)) for n in range(24)]


def sound_state(address):
    with Gallery.open(address) as gallery:
        assert gallery.database.damage() + problems_of(gallery.database, silent) == []
        crowd.assert_true_templates(gallery, *faults.encoders())
        return gallery.state()


def test_a_connection_that_drops_at_any_step_is_told_and_the_job_resumes(address):
    with closing(Link(address)) as link, Gallery.open(link.address) as gallery:
        for step in range(1, 100):
            link.cut_after = link.round_trips + step
            try:
                crowd.add(gallery, [9], [crowd.encoder()])
                break
            except Refusal as refusal:
                assert str(link.address) in str(refusal)
            link.cut_after = None
            assert gallery.state().faces in (5, 6)
    assert step > 10 and sound_state(address).faces == 6


def test_a_silent_server_gives_a_message_and_no_stale_templates(address, monkeypatch):
    with closing(Link(address)) as link, Gallery.open(link.address) as gallery:
        gallery.snapshot([crowd.encoder()])
        with monkeypatch.context() as patch, pytest.raises(Refusal, match="was lost"):
            patch.setattr("analyst_app.storage.server.connection.SILENCE", 0.1)
            patch.setattr(link, "mute", True)
            gallery.snapshot([crowd.encoder()])
        assert gallery.state().faces == 5


def test_a_connection_that_was_ended_while_idle_is_not_noticed(server, address, opened):
    gallery = opened(address)
    server.disconnect(address.name)
    assert gallery.state().faces == 5


@pytest.mark.on_server
def test_ten_clients_enrol_merge_erase_and_search_at_once(server, entries):
    (address,) = narrowed.fill(server.database())
    with ExitStack() as stack:
        jobs = [(faults.enrolling, address, entries[::step]) for step in (1, -1)]
        jobs += [(faults.doing_everything, address, 1000 * each) for each in range(1, 9)]
        pipes = [stack.enter_context(faults.started(*job))[1] for job in jobs]
        assert [faults.heard(pipe)[-1] for pipe in pipes] == [24, 24] + ["done"] * 8
    state = sound_state(address)
    assert (state.people - narrowed.PEOPLE, state.faces - narrowed.FACES) == (12 + 8 * 4, 24 + 64)
    counts = "SELECT count(DISTINCT previous) - count(*), count(*) FILTER (WHERE action = 'search')"
    assert server.sql(f"{counts} FROM log", address.name) == [(0, 8 * 4)]


@pytest.mark.on_server
@pytest.mark.parametrize("victim", ["client", "server"])
def test_killed_while_enrolling(server, entries, victim):
    chance = random.Random(0)
    with closing(Server()) as own:
        faults.finished(faults.enrolling, own.database(), entries)  # The first is the slow one.
        _, seconds = faults.finished(faults.enrolling, own.database(), entries)
        for moment in range(KILLS):
            address = own.database()
            with faults.started(faults.enrolling, address, entries) as (process, pipe):
                time.sleep(seconds * (moment + chance.random()) / KILLS)
                (own if victim == "server" else process).kill()
                said = faults.heard(pipe)
            if victim == "server":
                own.start()
                assert said[-1] == 24 or str(address) in said.pop()
            if said:
                assert sound_state(address).faces >= max(said)
            assert faults.finished(faults.enrolling, address, entries)[0][-1] == 24
            state = sound_state(address)
            assert (state.people, state.faces) == (12, 24)


def found_by(searcher):
    result = searcher.search(narrowed.query_for(8, where=["Sex=male"]))
    assert result.exact_ranks
    return [(each.photo_id, each.ranks) for each in result.candidates], result.chances


@pytest.mark.on_server
def test_a_search_whose_connection_drops_at_any_step_is_whole_or_refused(server, monkeypatch):
    narrowed.use_small_samples(monkeypatch.setattr)
    (address,) = narrowed.fill(server.database())
    with closing(Link(address)) as link:
        with Gallery.open(link.address) as gallery:
            expected = found_by(Searcher(gallery))
        for step in range(1, link.round_trips, 5):
            with Gallery.open(link.address) as gallery:
                searcher, link.cut_after = Searcher(gallery), link.round_trips + step
                try:
                    assert found_by(searcher) == expected
                except Refusal as refusal:
                    assert str(link.address) in str(refusal)
                link.cut_after = None
                assert found_by(searcher) == expected


@pytest.mark.on_server
def test_killed_while_searching(monkeypatch):
    def search_for_ever():
        while True:
            assert found_by(searcher) == expected

    narrowed.use_small_samples(monkeypatch.setattr)
    with closing(Server()) as own, Gallery.open(*narrowed.fill(own.database())) as gallery:
        expected = found_by(searcher := Searcher(gallery))
        for delay in faults.moments(1.0, KILLS):
            with ThreadPoolExecutor(1) as pool:
                searching = pool.submit(search_for_ever)
                time.sleep(delay)
                own.kill()
            with pytest.raises(Refusal, match=gallery.name):
                searching.result()
            own.start()
        assert found_by(searcher) == expected


@pytest.mark.on_server
def test_killed_while_erasing(server):
    numbers, chance = list(range(0, 40, 4)), random.Random(0)

    def fresh():
        with crowd.add(Gallery.create(server.database()), range(40), faults.encoders()) as made:
            return made.location

    _, seconds = faults.finished(faults.removing, fresh(), numbers)
    for moment in range(KILLS):
        delay, address = seconds * (moment + chance.random()) / KILLS, fresh()
        said = faults.killed(delay, faults.removing, address, numbers)
        server.disconnect(address.name)
        left = sound_state(address).people
        assert 40 - left - len(said) in (0, 1)
        assert server.sql("SELECT count(*) FROM templates", address.name) == [(2 * left,)]


@pytest.mark.on_server
def test_killed_while_merging_splitting_and_undoing(server):
    def fresh():
        with crowd.add(Gallery.create(server.database()), range(9), faults.encoders()) as made:
            return made.location

    filings, (_, seconds) = faults.filings(fresh()), faults.finished(faults.correcting, fresh())
    for delay in faults.moments(seconds, KILLS):
        said = faults.killed(delay, faults.correcting, address := fresh())
        server.disconnect(address.name)
        assert faults.filing(address) in filings[len(said) : len(said) + 2]
        assert sound_state(address).faces == 9


@pytest.mark.on_server
def test_killed_while_copying_to_a_server(server):
    crowd.add(Gallery.create(source := server.database()), range(200), faults.encoders()).close()
    _, seconds = faults.finished(faults.copying, source, server.database())
    for delay in faults.moments(seconds, KILLS):
        faults.killed(delay, faults.copying, source, address := server.database())
        server.disconnect(address.name)
        (said,), _ = faults.finished(faults.copying, source, address)
        assert said == 200 or "is a gallery already" in said
        assert sound_state(address).faces == 200
