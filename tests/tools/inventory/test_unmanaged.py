"""`nubes inventory --unmanaged`, and the state files that it reads."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from nubes.catalog.catalog import load_catalog
from nubes.catalog.resource_types import InstanceType
from nubes.common.files import FileError
from nubes.emulator.sample import seed_stand
from nubes.provider.provider import NubesProvider
from nubes.tools.inventory.unmanaged import read_states
from nubes.tools.state.reader import StateError, read_state_file

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/schemas/inventory-1.schema.json").read_text())
UID = "0a1b2c3d-0000-4000-8000-000000000001"
SECRET = "planted-password"


def resource(type_name, uid, mode="managed", **more):
    attributes = {"id": uid, "resource_name": "база", "password": SECRET}
    block = {"mode": mode, "type": type_name, "name": "main", "provider": 'provider["terraform.local/nubes/nubes"]'}
    return block | {"instances": [{"attributes": attributes, **more}]}


def state(*resources):
    return json.dumps({"version": 4, "resources": resources}, indent=2, ensure_ascii=False)


def names(result):
    return sorted(entry["name"] for entry in result.json()["instances"])


def test_the_folder_and_the_files_together_say_what_is_managed(terraform, nubes, cloud, tmp_path):
    control = cloud.control
    stand = seed_stand(control)
    storage, staging = control.seed("s3", "storage"), control.seed("s3", "staging")
    server = control.seed("postgres", "by-hand", {"backupConfiguration": {"s3Uid": storage}})
    draft, asleep = control.seed("redis", "draft", status="draft"), control.seed("redis", "old", status="suspended")
    control.seed("redis", "gone", status="deleted")
    terraform.write("""
        resource "nubes_s3bucket" "files" {
          resource_name = "files"
          bucket_name   = "files"
          s3_user_uid   = "storage"
        }
        resource "nubes_postgres_user" "app" {
          postgres_id = "by-hand"
          username    = "app"
          role        = "app_user"
        }
        data "nubes_instance" "read" {
          service       = "redis"
          resource_name = "old"
        }
    """)
    terraform.apply(converges=False)
    terraform.write(state(resource("nubes_s3", staging)), "terraform.tfstate.d/staging/terraform.tfstate")
    # As PowerShell saves the output of `state pull`. The Go provider may write an id in upper case.
    (tmp_path / "org.tfstate").write_text(state(resource("nubes_vc_org", stand["org"].upper())), encoding="utf-16")
    (tmp_path / "vdc.tfstate").write_text(state(resource("nubes_vc_vdc", stand["vdc"], status="tainted")))
    arguments = ("inventory", "--unmanaged", "--state", "../org.tfstate", "--state", "../vdc.tfstate")
    env = {"PATH": str(terraform.binary.parent)}
    control.clear_logs()

    result = nubes(*arguments, "--json", env=env)
    document = result.json()
    jsonschema.validate(document, SCHEMA)
    assert names(result) == ["by-hand", "draft", "old", "stand-cluster", "stand-edge", "storage"]
    assert document["counts"]["by_status"] == {"not created": 1, "running": 4, "suspended": 1}
    assert document["totals"]["vdc_cpu"] == 0
    assert document["compared_with"]["managed"] == 4
    assert [each["managed"] for each in document["compared_with"]["states"]] == [2, 1, 1]
    used_by = {entry["name"]: entry["used_by"] for entry in document["instances"]}
    assert used_by["by-hand"] == {"instances": [], "resources": ["nubes_postgres_user.app"]}
    assert used_by["storage"] == {"instances": ["by-hand", "files"], "resources": []}
    assert (result.stderr, control.requests(writes_only=True)) == ("", [])

    lines = nubes(*arguments, env=env).stdout.splitlines()
    edge, cluster = stand["edge"], stand["cluster"]
    assert f'redis "draft"  [draft], id {draft}' in lines
    assert [line for line in lines if re.fullmatch(rf'redis "old"  \[suspended\], .*id {asleep}', line)]
    assert lines[0].endswith(f'uses "storage", used by nubes_postgres_user.app, id {server}')
    # The Edge's own parent is managed, so the Edge is a root.
    at = lines.index(f'vc_nsxt "stand-edge"  running, uses "stand-vdc", used by "stand-cluster", id {edge}')
    assert lines[at + 1] == f'└── k8s_sthutrval_cluster "stand-cluster"  running, uses "stand-vdc", id {cluster}'
    assert "Managed:   4, in 3 states" in lines

    plain = nubes("inventory", "--json").json()
    assert "compared_with" not in plain
    assert not [entry for entry in plain["instances"] if "used_by" in entry]

    terraform.write(state(resource("nubes_s3", staging))[:-9], "terraform.tfstate")
    control.clear_logs()
    broken = nubes(*arguments, env=env, ok=False)
    assert (broken.code, broken.stdout, control.requests()) == (2, "", [])
    assert "cannot be read, so it is not known what is already managed" in broken


def test_a_state_that_manages_nothing_here_gets_a_warning(nubes, cloud, tmp_path):
    only = cloud.control.seed("s3", "only")
    # A type that the catalogue lacks still manages its instance.
    states = {"ours": [resource("nubes_new", only)], "theirs": [resource("nubes_s3", UID)]}
    states["foreign"] = [resource("other_thing", only), resource("nubes_instance", only, mode="data")]
    for name, resources in states.items():
        (tmp_path / "work" / name).write_text(state(*resources))

    result = nubes("inventory", "--unmanaged", *(f"--state={name}" for name in states))
    assert result.stdout == "Every instance of the account is managed.\n"
    assert result.stderr.splitlines() == [
        "Warning: No instance of the state theirs is in this account. Check the token and the endpoint.",
        "Warning: The state foreign has no Nubes instance. Check that it is the right one.",
    ]
    assert "--state needs --unmanaged" in nubes("inventory", "--state=ours", ok=False)


def test_a_folder_without_a_state_is_an_error(tmp_path):
    with pytest.raises(StateError, match="has no Terraform state"):
        read_states(tmp_path, [])
    (tmp_path / "other.tfstate").write_text(state())
    (tmp_path / "main.tf").write_text('terraform {\n  backend "http" {}\n}\n')
    with pytest.raises(StateError, match="is not initialised"):
        read_states(tmp_path, [tmp_path / "other.tfstate"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_state_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "saved").write_text(state(resource("nubes_s3", UID)), encoding=encoding, newline="\r\n")
    assert [entry.instance_uid for entry in read_state_file(tmp_path / "saved")] == [UID]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("\n", "is empty"),
        (state(resource("nubes_s3", UID))[:-9], "is damaged"),
        (state(resource("nubes_s3", UID, mode="Managed")), "is damaged"),
        (f'password = "{SECRET}"', "is not a state"),
        (f'["{SECRET}"]', "is not a state"),
        ('{"version": 3, "modules": []}', "missing required field `resources`"),
        ('{"resources": []}', "is JSON, but not a state"),
        ('{"serial": 1, "encrypted_data": "AAAA", "encryption_version": "v0"}', "is encrypted"),
        ('{"format_version": "1.0", "values": {}}', "the output of `terraform show -json`"),
        ('{"version": 3, "backend": {"type": "s3"}}', "only the settings of a backend"),
        ('{"version": 4, "resources": [], "outputs": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["empty", "cut", "mode", "hcl", "list", "ancient", "foreign", "encrypted", "show", "backend", "deep"],
)
def test_a_file_that_is_no_state_is_refused_and_never_quoted(tmp_path, content, words):
    (tmp_path / "saved").write_text(content, encoding="utf-8")
    with pytest.raises(StateError, match=words) as raised:
        read_state_file(tmp_path / "saved")
    assert "terraform state pull > FILE" in str(raised.value)
    assert SECRET not in str(raised.value)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(FileError, match="saved: cannot be read"):
        read_state_file(tmp_path / "saved")
    with (tmp_path / "saved").open("wb") as file:
        file.truncate(2 * 1024**3)
    with pytest.raises(FileError, match="256 MiB, the limit for a state"):
        read_state_file(tmp_path / "saved")


def test_only_instances_have_the_attribute_by_which_a_state_shows_them():
    catalog = load_catalog()
    resources = NubesProvider(catalog).resources
    named = {name for name, each in resources.items() if "resource_name" in each.schema.attributes}
    assert named == {name for name, each in catalog.resource_types.items() if isinstance(each, InstanceType)}
