import re
import subprocess
from pathlib import Path

import pytest

from tests.support import NUBES

FULL = Path("/dev/full")


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["inventory", "--json"], ["advise", "--schema"]])
def test_a_full_disk_is_an_error_with_no_traceback(cli_env, tmp_path, arguments):
    with FULL.open("w") as full:
        done = subprocess.run(
            [NUBES, *arguments], env=cli_env, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ")
    assert "No space left on device" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("language", ["en", "ru"])
def test_help_shows_a_value_only_for_an_option_that_takes_one(nubes, language):
    text = nubes("inventory", "--help", env={"NUBES_LANGUAGE": language}).output
    assert re.search(r"--state +FILE", text)
    assert "--json" in text
    assert "bool" not in text.lower()
