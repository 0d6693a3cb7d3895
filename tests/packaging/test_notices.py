import runpy
from importlib import metadata
from pathlib import Path

import pypdfium2

SCRIPT = Path(__file__).resolve().parents[2] / "packaging" / "notices.py"


def test_python_and_each_shipped_package_bring_their_licences(tmp_path, monkeypatch):
    packages = [metadata.distribution(name) for name in ("pypdfium2", "click")]
    monkeypatch.setattr(metadata, "distributions", lambda: packages)
    runpy.run_path(str(SCRIPT))["write_notices"]([Path(pypdfium2.__file__)], tmp_path)
    texts = tmp_path / "licences"
    assert {path.name for path in texts.iterdir()} == {"Python", "pypdfium2"}
    assert "Python Software Foundation" in (texts / "Python" / "LICENSE.txt").read_text("utf-8")
    assert list(texts.rglob("pdfium.txt"))
