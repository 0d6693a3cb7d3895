from contextlib import ExitStack

import pytest

from analyst_app.storage.gallery import Gallery
from tests.support import crowd


@pytest.fixture
def address(server):
    """Of a gallery of five people, for its owner."""
    with crowd.add(Gallery.create(server.database()), range(5), [crowd.encoder()]) as gallery:
        return gallery.location


@pytest.fixture
def opened():
    """Opens galleries, and closes them after the test."""
    with ExitStack() as stack:
        yield lambda location: stack.enter_context(Gallery.open(location))
