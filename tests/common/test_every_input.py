"""Each file that users bring meets its limit, and no path setting shows a secret, through the real programs."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from nubes.common import limits

pytestmark = pytest.mark.slow

NUBES = str(Path(sys.executable).with_name("nubes"))
EMPTY_PLAN = {"format_version": "1.2", "resource_changes": []}
ADVISE = ["advise", "plan.json", "--offline"]
ALIASES = "format: 1\na0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 11))
SIGNATURE = "c2lnbmF0dXJl7"
JWT = f"eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJtZSJ9.{SIGNATURE * 30}"


@pytest.fixture
def refusal(tmp_path, cloud):
    """Runs `nubes` in a folder with an empty plan, and gives what it printed as it failed."""
    (tmp_path / "plan.json").write_text(json.dumps(EMPTY_PLAN))

    def run(arguments, variables=(), stdin=subprocess.DEVNULL):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "NUBES_API_ENDPOINT": cloud.url, **dict(variables)}
        done = subprocess.run(
            [NUBES, *arguments], cwd=tmp_path, env=env, stdin=stdin, capture_output=True, text=True, timeout=120
        )
        assert done.returncode in (1, 2)
        assert "Traceback" not in done.stderr
        return " ".join((done.stdout + done.stderr).split())

    return run


def make_huge(path):
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.truncate(2 * 1024**3)


@pytest.mark.parametrize(
    ("name", "arguments", "variables", "limit"),
    [
        ("big.yaml", ["catalog", "check", "big.yaml"], {}, "4 MiB, the limit for a catalogue file"),
        ("big.yaml", [*ADVISE, "--rules-path", "big.yaml"], {}, "4 MiB, the limit for a rule file"),
        ("plan.json", ADVISE, {}, "256 MiB, the limit for a plan"),
        ("main.tf", [*ADVISE, "--fix"], {}, "16 MiB, the limit for a Terraform file"),
        ("a.auto.tfvars", [*ADVISE, "--fix"], {}, "16 MiB, the limit for a Terraform file"),
        ("big.yaml", ["emulator", "--port", "0", "--scenario", "big.yaml"], {}, "16 MiB, the limit for a scenario"),
        ("token", ["inventory"], {"NUBES_API_TOKEN_FILE": "token"}, "64 KiB, the limit for a token file"),
    ],
    ids=["catalogue", "rules", "plan", "tf", "tfvars", "scenario", "token"],
)
def test_a_file_of_two_gigabytes_is_refused_with_its_limit(refusal, tmp_path, name, arguments, variables, limit):
    make_huge(tmp_path / name)
    assert f"{name}: it is larger than {limit}" in refusal(arguments, variables)


def test_a_huge_ca_file_is_refused_before_any_connection(refusal, tmp_path, cloud):
    make_huge(tmp_path / "ca.pem")
    secure = cloud.url.replace("http:", "https:")
    variables = {"NUBES_API_ENDPOINT": secure, "NUBES_API_TOKEN": JWT, "NUBES_CA_FILE": "ca.pem"}
    assert "ca.pem: it is larger than 4 MiB, the limit for a CA file" in refusal(["inventory"], variables)


def test_a_huge_file_of_a_called_module_is_refused(refusal, tmp_path):
    make_huge(tmp_path / "db" / "main.tf")
    (tmp_path / "main.tf").write_text('module "db" {\n  source = "./db"\n}\n')
    calls = {"configuration": {"root_module": {"module_calls": {"db": {}}}}}
    (tmp_path / "plan.json").write_text(json.dumps(EMPTY_PLAN | calls))
    assert "db/main.tf: it is larger than 16 MiB" in refusal(ADVISE)


def test_standard_input_that_never_ends_is_refused(refusal):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        said = refusal(["advise", "-", "--offline"], stdin=endless.stdout)
        endless.kill()
    assert "Standard input: it is larger than 256 MiB, the limit for a plan" in said


def test_a_saved_plan_that_unpacks_past_the_limit_is_refused(refusal, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "tfplan", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("tfplan", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(limits.MIB))
    assert "tfplan, unpacked: it is larger than 256 MiB" in refusal(["advise", "tfplan", "--offline"])


@pytest.mark.parametrize("arguments", [["catalog", "check"], [*ADVISE, "--rules-path"]], ids=["catalogue", "rules"])
def test_a_small_file_of_nested_aliases_is_refused(refusal, tmp_path, arguments):
    assert len(ALIASES) < 550
    (tmp_path / "small.yaml").write_text(ALIASES)
    assert "small.yaml:8: its aliases expand to more than 500,000 values" in refusal([*arguments, "small.yaml"])


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["inventory"], {"NUBES_API_TOKEN_FILE": JWT}, "give it as api_token or NUBES_API_TOKEN"),
        (["doctor", "--offline"], {"NUBES_API_TOKEN_FILE": SIGNATURE}, "give it as api_token or NUBES_API_TOKEN"),
        (["inventory"], {"NUBES_CATALOG_PATH": JWT}, "may be a secret"),
        (ADVISE, {"NUBES_RULES_PATH": JWT}, "may be a secret"),
        (["advise", f"{JWT}/x", "--offline"], {}, "may be a secret"),
    ],
    ids=["token", "doctor", "catalogue", "rules", "plan"],
)
def test_a_command_does_not_print_a_token_given_as_a_path(refusal, arguments, variables, words):
    said = refusal(arguments, variables)
    assert words in said
    assert SIGNATURE not in said


def test_the_provider_does_not_print_a_token_given_as_a_path(terraform):
    terraform.write('data "nubes_instances" "all" {}\n')
    terraform.write(f'provider "nubes" {{\n  api_token_file = "{JWT}"\n}}\n', "provider.tf")
    error = " ".join(str(terraform.run("plan", "-no-color", ok=False)).split())
    assert "give it as api_token or NUBES_API_TOKEN" in error
    assert SIGNATURE not in error


def test_the_manual_states_each_limit():
    page = (Path(__file__).parents[2] / "docs/reference/limits.md").read_text(encoding="utf-8")
    stated = {
        kind.lower(): size for kind, size in re.findall(r"^\| (A [\w ]+?)(?::.*?)? \| (\d+ [KM]iB) \|", page, re.M)
    }
    kinds = [limit for limit in vars(limits).values() if isinstance(limit, limits.FileLimit)]
    assert stated == {str(limit.kind).lower(): limit.size_text for limit in kinds}
    assert f"{limits.YAML_VALUES:,} values" in page
    assert f"{limits.YAML_DEPTH} levels" in page
    assert f"{limits.PLAN_DEPTH} levels" in page
