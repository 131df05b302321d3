import textwrap

import pytest

from nubes.hcl.sources import Sources


@pytest.fixture
def configuration(tmp_path, monkeypatch):
    """Writes files into the current folder, and gives their Sources."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return Sources(tmp_path.relative_to(tmp_path))

    return write
