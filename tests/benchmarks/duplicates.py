"""Find duplicates: aliases planted among 2,070 people, and its cost at 100,000 faces."""

import time
from dataclasses import replace

from analyst_app.evidence.lists.sources import read_source
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.duplicates import find_duplicates
from analyst_app.workflows.gallery.enroll import enroll
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import command_cost, home, listed, timed

_ALIAS = " (alias)"


def _planted(folder):
    """Later photos of 200 people under other names, and of 50 more under a stranger's."""
    people = list(read_source(listed("lfw_gallery_2070")))
    later = list(read_source(listed("lfw_probes")))
    firsts = list({entry.subject: entry for entry in reversed(later)}.values())[::-1]
    aliases = [replace(entry, subject=entry.subject + _ALIAS) for entry in firsts[:200]]
    hosts = [entry.subject for entry in people[:50]]
    misfiled = [replace(e, subject=host) for e, host in zip(firsts[200:], hosts, strict=False)]
    with Gallery.create(folder) as gallery:
        before = enroll(gallery, people).duplicates
        enroll(gallery, aliases)
        pairs = find_duplicates(gallery).pairs
        names = [{gallery.person(each).subject for each in pair.people} for pair in pairs]
        found = sum(min(both) + _ALIAS == max(both) for both in names[:210])
        print(f"  {found} of 200 aliases within the first 210 of {len(pairs)} pairs (190)")
        print(f"  {len(before.pairs)} pairs before any was planted")
        planted = {entry.subject for entry in firsts[200:250]}
        honest = [entry for entry in later if entry.subject not in planted]
        mixed = enroll(
            gallery, [*(e for e in honest if e not in firsts), *misfiled]
        ).duplicates.mixed
        caught = sum(gallery.person(each.people[0]).subject in hosts for each in mixed)
        others = len({entry.subject for entry in honest})
        print(
            f"  {caught} of 50 misfiled photos, and {len(mixed) - caught} of {others} other people"
        )


def planted(options):
    for networks in (True, False):
        print("With the network:" if networks else "With none:")
        with home(options.folder, networks):
            _planted(options.folder / f"aliases-{time.time_ns()}")


def duplicates(options):
    with home(options.folder, True):
        folder = large_gallery(options.folder, 100_000)
        seconds, peak = command_cost("duplicates", folder, "--json")
        with Gallery.open(folder) as gallery:
            begun = time.process_time()
            find_duplicates(gallery)
            work = time.process_time() - begun
            one = timed(lambda: find_duplicates(gallery, since=99_999), 3)
    print(f"100,000 faces: {seconds:.1f} s and {peak:.0f} MB (no longer than enrolling 10,000)")
    print(f"processor time: {work:.1f} s")
    print(f"one new face against 100,000: {one:.0f} ms")
