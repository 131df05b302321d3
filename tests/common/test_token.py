"""The token as people paste it."""

import pytest

from nubes.api.connection import Connection
from nubes.api.errors import SettingsError
from nubes.common.settings import Settings

TOKEN = "eyJhbGciOiJub25lIn0.e30.c2ln-_=="


@pytest.fixture(params=["argument", "variable", "file"])
def read(request, tmp_path):
    def read_token(written):
        (tmp_path / "token").write_text(written, encoding="utf-8")
        arguments = {
            "argument": Settings({"api_token": written}, {}),
            "variable": Settings({}, {"NUBES_API_TOKEN": written}),
            "file": Settings({"api_token_file": str(tmp_path / "token")}, {}),
        }
        return Connection.from_settings(arguments[request.param]).read_token()

    return read_token


@pytest.mark.parametrize(
    "shape",
    ['"{}"', "'{}'\r\n", '"Bearer {}"', 'Bearer "{}"', "“{}”", "«{}»", "`{}`", '" {} "', '"{}', "\ufeff{}\u200b"],
)
def test_a_token_in_quotes_works(read, shape):
    assert read(shape.format(TOKEN)) == TOKEN


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ('""', "There is no API token"),
        ("NUBES_API_TOKEN={}", "a name before it"),
        ('export NUBES_API_TOKEN="{}"', "a name before it"),
        ("Authorization: Bearer {}", "a name before it"),
        ('{{"access_token":"{}"}}', "a name before it"),
        ('"{}",', "quotes inside"),
    ],
)
def test_more_than_the_token_is_refused_and_not_shown(read, shape, cause):
    with pytest.raises(SettingsError, match=cause) as caught:
        read(shape.format(TOKEN))
    assert TOKEN not in str(caught.value)


def test_a_path_given_as_the_token_is_named(tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    with pytest.raises(SettingsError, match="Give it as api_token_file"):
        Connection(token=str(tmp_path / "token")).read_token()


@pytest.mark.parametrize("token", [TOKEN, "hunter", "ab/cd+ef"])
def test_a_token_given_as_the_file_is_not_shown(token):
    connection = Connection.from_settings(Settings({"api_token_file": token}, {}))
    with pytest.raises(SettingsError, match="give it as api_token") as caught:
        connection.read_token()
    assert token not in f"{caught.value} {connection!r}"
