from pathlib import Path

import pytest

from nubes.common.messages import MessageError
from nubes.tools.plan.arguments import Arguments
from nubes.tools.plan.terraform import discard_plan


@pytest.mark.parametrize(
    ("written", "command"),
    [
        ("", "plan -json -out=tfplan"),
        ("-destroy -chdir prod --out=a -out b", "-chdir=prod plan -json -out=b -destroy"),
        ("-var -out=x -target=a.b[0] -detailed-exitcode", "plan -json -out=tfplan -var -out=x -target=a.b[0]"),
    ],
)
def test_the_command(written, command):
    assert Arguments.parse(written.split()).command(Path("tofu")) == ["tofu", *command.split()]


def test_the_variables_of_terraform_count_and_the_command_line_wins(monkeypatch):
    monkeypatch.setenv("TF_CLI_ARGS_plan", "-out='my plan' -detailed-exitcode -refresh=false")
    monkeypatch.setenv("TF_INPUT", "0")
    assert Arguments.parse([]) == Arguments(out="my plan", detailed_exitcode=True, may_ask=False)
    assert Arguments.parse(["-out=b", "-detailed-exitcode=false", "-input"]) == Arguments(out="b")


@pytest.mark.parametrize("word", ["-out", "-out=", "-chdir", "-help"])
def test_what_could_save_no_plan_is_refused(word):
    with pytest.raises(MessageError):
        Arguments.parse([word])


def test_a_file_that_is_no_plan_is_never_removed(tmp_path):
    (tmp_path / "main.tf").write_text("locals {}")
    for name in ("main.tf", "absent", "."):
        discard_plan(tmp_path / name)
    assert (tmp_path / "main.tf").read_text() == "locals {}"
