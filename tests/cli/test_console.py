import pytest
import typer

from nubes.cli import console
from nubes.cli.console import safe
from nubes.common.messages import MessageError, tr
from nubes.common.secrets import Redactor
from nubes.common.sentinels import MASK


def test_safe_shows_what_would_steer_a_terminal():
    assert safe("Кластер\t[a]\r\n\x1b[2J\rx\x9b\u202e\ud800") == "Кластер\t[a]\n\\x1b[2J\\rx\\x9b\\u202e\\ud800"


def test_a_message_is_masked_and_escaped_when_it_is_rendered(monkeypatch):
    monkeypatch.setattr(console, "_redactors", [])
    redactor = Redactor()
    console.mask_with(redactor)
    redactor.add("learned-later-4711x")
    message = tr("{url} refused {token}.", url="https://me:pw@host/\x1b", token="learned-later-4711x")
    assert console.render(message) == f"https://{MASK}@host/\\x1b refused {MASK}."


def test_an_expected_failure_ends_the_command_with_its_cause_and_remedy(capsys):
    with pytest.raises(typer.Exit) as stop, console.exit_on_error():
        raise MessageError(tr("{name} is missing.", name="a.tf"), remedies=[tr("Create it.")])
    assert stop.value.exit_code == 2
    assert capsys.readouterr().err == "Error: a.tf is missing.\nCreate it.\n"
