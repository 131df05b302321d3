"""`nubes inventory`, and the document that it shares with data "nubes_inventory"."""

import json
import os
import pty
import re
import subprocess
from collections import Counter
from pathlib import Path

import jsonschema
import pytest

from nubes.emulator.sample import seed_every_service, seed_stand
from tests.support import NUBES

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/schemas/inventory-1.schema.json").read_text())
AWKWARD = [
    'a"]; click n1 "http://x',
    "<img src=x> & #35; `**b**`",
    "two\nlines",
    "\x1b[31mred",
    "база данных",
    "[bold]end[/]",
    "direction TB",
    "%%{init: {}}%%",
]


def test_the_published_schema_is_the_one_that_the_command_prints(nubes, cloud):
    assert nubes("inventory", "--schema").json() == SCHEMA, "nubes inventory --schema > docs/schemas/inventory-1..."
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert not cloud.control.requests()


def test_the_tree_puts_each_instance_under_what_it_was_made_on(nubes, cloud):
    assert nubes("inventory").stdout == "The account has no instances.\n"
    seed_stand(cloud.control)
    cloud.control.change("stand-org", {"resourceRealm": None})
    cloud.control.seed("s3", "backups", {"resourceRealm": "east"}, status="suspended")
    cloud.control.seed("redis", "unfinished", status="draft")
    cloud.control.seed("redis", "gone", status="deleted")
    lines = nubes("inventory").stdout.splitlines()
    assert lines[:6] == [
        'redis "unfinished"  not created',
        's3 "backups"  suspended, east',
        'vc_org "stand-org"  running',
        '└── vc_vdc "stand-vdc"  running',
        '    └── vc_nsxt "stand-edge"  running',
        '        └── k8s_sthutrval_cluster "stand-cluster"  running, uses "stand-vdc"',
    ]
    assert "Instances: 6 (not created 1, running 4, suspended 1)" in lines


def test_the_document_of_every_service_fits_the_schema_and_holds_no_secret(nubes, cloud):
    uids = seed_every_service(cloud.emulator)
    planted = ["env-secret-1", "admin-secret-2", "init-secret-3", "url-secret-4"]
    cloud.control.change(uids["flask"], {"jsonEnv": {"HARMLESS_NAME": planted[0]}})
    cloud.control.change(uids["pgadmin"], {"password": planted[1]})
    cloud.control.change(uids["vc_vm_v3"], {"cloudInit": f"runcmd: [{planted[2]}]"})
    cloud.control.change(uids["nodejs"], {"appConfiguration": {"gitPath": f"https://me:{planted[3]}@git.test/a.git"}})
    cloud.control.clear_logs()

    result = nubes("inventory", "--json")
    document = result.json()
    jsonschema.validate(document, SCHEMA)
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(document | {"format_version": 2})
    assert {entry["id"] for entry in document["instances"]} == {one.uid for one in cloud.control.instances()}
    assert document["complete"]
    assert not [secret for secret in [*planted, cloud.token] if secret in result.stdout]
    reads = Counter(f"{request.method} {request.path}" for request in cloud.control.requests())
    assert reads == {"GET /instances": 1} | {f"GET /instances/{one.uid}": 1 for one in cloud.control.instances()}
    assert nubes("inventory", "--json").stdout == result.stdout


def test_totals_and_references(nubes, cloud):
    stand = seed_stand(cloud.control, cluster=False)
    cloud.control.change(stand["vdc"], {"cpuAllocated": 40, "storageConfig": [{"name": "SSD", "size": 70}] * 2})
    storage = cloud.control.seed("s3", "storage")
    size = {"cpu": 700, "memory": 1024, "replicas": 3}
    cloud.control.seed("postgres", "db", {"clusterConfiguration": size, "backupConfiguration": {"s3Uid": storage}})
    cloud.control.delete(storage)

    document = nubes("inventory", "--json").json()
    wanted = {"vdc_cpu": 40, "vdc_storage_gb": 140, "allocated_ips": 3, "pod_cpu_millicores": 2100, "vm_cpu": 0}
    assert wanted.items() <= document["totals"].items()
    entries = {entry["name"]: entry for entry in document["instances"]}
    assert entries["db"]["references"] == [{"attribute": "backup_configuration.s3_uid", "id": storage, "name": None}]
    assert entries["db"]["params"]["cluster_configuration"]["replicas"] == 3
    assert entries["stand-edge"]["parent"] == stand["vdc"]
    assert f"uses missing {storage}" in nubes("inventory")


def test_awkward_names_stay_text(nubes, cloud):
    for name in AWKWARD:
        cloud.control.seed("s3bucket", name, {"s3UserUid": cloud.control.seed("s3", name)})

    result = nubes("inventory", "--json")
    assert Counter(entry["name"] for entry in result.json()["instances"]) == Counter(AWKWARD * 2)
    tree = nubes("inventory").stdout
    assert "\x1b" not in tree + result.stdout
    assert tree.splitlines().index("") == 2 * len(AWKWARD)
    assert '"база данных"' in tree
    assert '"[bold]end[/]"' in tree

    _, _, *lines = nubes("inventory", "--mermaid").stdout.splitlines()
    nodes, arrows = lines[: 2 * len(AWKWARD)], lines[2 * len(AWKWARD) :]
    labels = [re.fullmatch(r'  n\d+\["((?:[\w .-]|#\d+;)+)<br/>s3(?:bucket)?"\]', line)[1] for line in nodes]
    assert "direction TB" not in labels
    decoded = {re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label) for label in labels}
    assert {name for name in AWKWARD if name.isprintable()} <= decoded
    assert [bool(re.fullmatch(r"  n\d+ --> n\d+", line)) for line in arrows] == [True] * len(AWKWARD)


def test_an_instance_that_cannot_be_read_is_shown_as_such(nubes, cloud):
    cloud.control.seed("s3", "fine")
    broken = cloud.control.seed("redis", "broken")
    cloud.control.add_fault("status", status=400, path=f"/instances/{broken}", times=None)
    result = nubes("inventory", "--json")
    jsonschema.validate(result.json(), SCHEMA)
    assert not result.json()["complete"]
    assert [bool(entry["error"]) for entry in result.json()["instances"]] == [True, False]
    assert '"broken"' in result.stderr


def test_failures_exit_with_2_and_print_no_document(nubes, cloud):
    both = nubes("inventory", "--json", "--mermaid", ok=False)
    cloud.control.expire_token()
    expired = nubes("inventory", "--json", ok=False)
    assert [(result.code, result.stdout) for result in (both, expired)] == [(2, "")] * 2
    assert "exclude each other" in both
    assert "token" in expired


@pytest.mark.parametrize(("command", "caption"), [("inventory", "Reading the account"), ("advise", "Reviewing")])
def test_a_terminal_gets_a_progress_bar_and_no_instance_is_read_twice(cli_env, cloud, command, caption):
    cloud.control.seed("s3", "storage", {"maxBucketsPerUser": 1000})
    cloud.control.seed_many("s3bucket", 299, "bucket")
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [NUBES, command], env=cli_env | {"TERM": "xterm"}, stdout=subprocess.DEVNULL, stderr=theirs
    ) as process:
        os.close(theirs)
        shown = b"".join(iter(lambda: _read(ours), b"")).decode()
    os.close(ours)
    assert process.returncode == 0
    assert caption in shown
    assert "300/300" in shown
    reads = Counter(request.path for request in cloud.control.requests())
    assert reads.pop("/instances") == 3
    assert set(reads.values()) == {1}


def _read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:  # how Linux says that the other end is closed
        return b""
