import pytest

from analyst_app.workflows.export.destination import AlreadyExists, Destination
from analyst_app.workflows.export.writing import CANDIDATE_LIST, exporting


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    path = tmp_path / "list.csv"
    with pytest.raises(AlreadyExists), exporting(CANDIDATE_LIST, Destination(path)) as export:
        export.file.write_text("ours")
        path.write_text("theirs")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "theirs"
