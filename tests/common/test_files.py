"""The one reader of users' files."""

import contextlib
import io
import os
import threading
from pathlib import Path

import pytest

from nubes.common.files import LimitError, UnreadableError, read_bytes, read_stream, read_text
from nubes.common.limits import KIB, FileLimit
from nubes.common.paths import is_surely_a_path, may_be_secret

LIMIT = FileLimit("a note", 2 * KIB, "Shorten it.")
HASTY = FileLimit("a note", 2 * KIB, seconds=0.3)
JWT = "eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJtZSJ9." + "c2lnbmF0dXJl" * 30


@pytest.fixture
def pipe(tmp_path):
    """Makes a named pipe, with a thread that runs `write` on its other end."""

    def make(write=None):
        def run():
            with contextlib.suppress(BrokenPipeError), path.open("wb", buffering=0) as end:
                write(end)

        os.mkfifo(path := tmp_path / "pipe")
        if write:
            threading.Thread(target=run, daemon=True).start()
        return path

    return make


def test_a_file_at_the_limit_is_read_and_one_byte_more_is_refused(tmp_path):
    (file := tmp_path / "note").write_bytes(b"x" * 2048)
    assert read_bytes(file, LIMIT) == b"x" * 2048
    file.write_bytes(b"x" * 2049)
    with pytest.raises(LimitError) as caught:
        read_bytes(file, LIMIT)
    assert str(caught.value) == f"{file}: it is larger than 2 KiB, the limit for a note. Shorten it."


def test_a_pipe_that_ends_is_read_whole(pipe):
    def write(end):
        end.write(b"one ")
        threading.Event().wait(0.1)
        end.write(b"two")

    assert read_bytes(pipe(write), LIMIT) == b"one two"


def test_a_pipe_that_never_stops_is_cut_at_the_limit(pipe):
    def write(end):
        while True:
            end.write(b"y\n" * 100)

    with pytest.raises(LimitError, match="larger than 2 KiB"):
        read_bytes(pipe(write), LIMIT)


def drip(end):
    while True:
        end.write(b"y")
        threading.Event().wait(0.05)


@pytest.mark.timeout(30)
@pytest.mark.parametrize("write", [None, drip], ids=["no-writer", "slow"])
def test_a_pipe_that_does_not_end_in_time_is_refused(pipe, write):
    with pytest.raises(LimitError, match=r"did not end within 0\.3 seconds, the limit for a note"):
        read_bytes(pipe(write), HASTY)


def test_a_stream_has_the_same_limit():
    assert read_stream(io.BytesIO(b"x" * 2048), "Standard input", LIMIT) == b"x" * 2048
    with pytest.raises(LimitError, match=r"^Standard input: it is larger than 2 KiB"):
        read_stream(io.BytesIO(b"x" * 2049), "Standard input", LIMIT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_reads_the_same_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "note").write_text("Кэш", encoding)
    assert read_text(tmp_path / "note", LIMIT) == "Кэш"


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), ("", "Is a directory"), ("a\0b", "embedded")])
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, cause):
    with pytest.raises(UnreadableError) as caught:
        read_bytes(tmp_path / name, LIMIT)
    assert str(caught.value).startswith(f"{tmp_path / name}: cannot be read: {cause}")


@pytest.mark.parametrize(
    "secret",
    [
        JWT,
        f'"{JWT}"',
        "Bearer hunter",
        "-----BEGIN PRIVATE KEY-----\nMIIE/vQ\n-----END PRIVATE KEY-----",
        "https://me:hunter@git.example/rules.git",
        "7c9e6679-7425-40de-944b-e07fc1f90ae7",
        "/Xk3fP9qLm2Zr8TbW5nYc/a=",
        "the-one-in-the-environment",
    ],
    ids=range(8),
)
def test_a_secret_in_place_of_a_path_is_not_shown(secret, monkeypatch):
    monkeypatch.setenv("NUBES_API_TOKEN", "the-one-in-the-environment")
    with pytest.raises(UnreadableError, match=r"^The value names no file, and is not shown") as caught:
        read_bytes(Path(secret), LIMIT)
    assert secret[-6:] not in str(caught.value)
    assert not is_surely_a_path(Path(secret))


@pytest.mark.parametrize("name", ["rules", "policy/production-rules-2026", "148_vc_mgmt_sthutrval_cluster.yaml"])
def test_a_mistyped_path_is_shown_even_under_a_folder_with_a_random_name(tmp_path, name):
    (cache := tmp_path / "Xk3fP9qLm2Zr8TbW5nYc").mkdir()
    assert not may_be_secret(Path(name))
    assert not may_be_secret(cache / name)


def test_a_bare_word_is_not_surely_a_path(tmp_path):
    assert not is_surely_a_path(Path("hunter"))
    assert not is_surely_a_path(Path("/hunter/two"))
    assert is_surely_a_path(Path("token.txt"))
    assert is_surely_a_path(tmp_path / "token")
