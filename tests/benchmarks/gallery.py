"""A gallery of 100,000 beside one of 100: opening, scrolling, adding and erasing."""

import statistics

from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.gallery.templates import default_encoders
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import home, loaded, timed
from tests.benchmarks.window import longest_gap, real_window
from tests.support import crowd


def _editing(folder):
    face = loaded("lfw_strangers", 1)[0].face
    with Gallery.open(folder) as gallery:
        extra, encoders = gallery.state().faces, default_encoders(gallery)
        gallery.snapshot(encoders)

        def add_one():
            crowd.add(gallery, [extra], encoders, lambda number: face)
            gallery.snapshot(encoders)

        def remove_it():
            remove_people(gallery, [gallery.person_named(crowd.name_of(extra)).id])

        return {
            "filter": timed(lambda: gallery.matching("0042"), 3),
            "add one face, ready to search": timed(add_one),
            "erase one person": timed(remove_it),
        }


def _browsing(analyst, folder):
    session, grid = analyst.session, analyst.window.view("gallery").people.grid

    def open_it():
        session.gallery.open(folder)
        while not (grid.in_sight and all(at in grid.tiles for at in grid.in_sight)):
            analyst.pause()

    def opening():
        session.gallery.adopt(None)
        analyst.wait()
        return timed(open_it)

    def scroll():
        bar = grid.verticalScrollBar()
        for step in range(400):
            leap = bar.maximum() // 7 if step % 50 == 0 else 0
            yield bar.setValue((bar.value() + 37 + leap) % bar.maximum())

    return {
        "open to a screen of thumbnails": statistics.median(opening() for _ in range(11)),
        "longest gap while scrolling": longest_gap(analyst, scroll),
    }


def gallery(options):
    with home(options.folder, True):
        folders = [large_gallery(options.folder, faces) for faces in (100, 100_000)]
        edits = [_editing(folder) for folder in folders]
        with real_window() as analyst:
            analyst.session.show_view("gallery")
            small, large = (_browsing(analyst, f) | e for f, e in zip(folders, edits, strict=True))
    for name in small:
        print(f"{name}: {large[name]:.0f} ms at 100,000 faces, {small[name]:.0f} ms at 100")
