"""`nubes export`, and what real Terraform makes of its files."""

import re
from unicodedata import normalize

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.catalog.resource_types import OperationType, SubresourceType
from nubes.emulator.sample import seed_every_service
from tests.tools.export.folders import contents, text_of

AWKWARD_NAMES = [
    "База заказов",
    'say "hi" \\ there',
    '${file("nothing")} $${x} %{ if true }',
    "two\nlines # and /* more",
    "[prod] *",
    "2024",
    "🙂",
    "\x1b[31mred\u202e",
    " padded ",
    "и\u0306од",
    "twin",
    "Twin",
]


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def can_be_imported(kind):
    return not isinstance(kind, OperationType) and not (isinstance(kind, SubresourceType) and not kind.key)


@pytest.mark.also_opentofu
def test_an_account_with_every_service_is_imported_with_no_write(cloud, nubes, terraform):
    control = cloud.control
    uids = seed_every_service(cloud.emulator)
    control.change(uids["s3"], {"maxBucketsPerUser": 50})
    control.change(uids["nodejs"], {"jsonEnv": {"DATABASE_PASSWORD": "env-s3cr3t"}})
    control.change(uids["pgadmin"], {"password": "pgadmin-s3cr3t"})
    control.change(uids["http"], {"ingressAnnotations": {"a.b/c": "${x}", "for": 'я "%{y}"'}})
    awkward = {control.seed("s3bucket", name, {"bucketName": f"b-{n}-x"}): name for n, name in enumerate(AWKWARD_NAMES)}
    control.seed("postgres", "frozen", status="suspended", subresources={"user": [{"username": "sleeper"}]})
    control.seed("redis", "broken", status="failed")
    control.start_job(control.seed("redis", "busy"), hold=True)
    for topic in ("Заказы", "a/b", "a b", "a_b", "${x}", "a:b,c"):
        control.add_subresource(uids["kafka"], "topic", {"nameTopic": topic})
    records = [{"recordName": "www", "recordType": type, "recordInput": "x", "recordTTL": 60} for type in ("A", "TXT")]
    control.change(control.seed("zones_v2", "mixed", {"zoneName": "mixed.example"}), {"records": records})
    live = {instance.uid for instance in control.instances()}
    control.seed("redis", "a draft", status="draft")
    control.seed("redis", "long gone", status="deleted")

    result = nubes("export")

    assert 'Left out "a draft"' in result
    assert 'Left out the subresources of "frozen"' in result
    assert "long gone" not in result
    assert "s3cr3t" not in text_of(terraform.path)
    assert not [request for request in control.requests() if "/vault/" in request.path]
    required = re.findall(r"^  (\w+)$", result.stdout, re.MULTILINE)
    assert required == ["pgadmin_pgadmin_password", "k8s_openbao_secrets_k8s_openbao_app_path_to_mysecret_secret_data"]
    assert "nothing to add" in nubes("export")
    terraform.run("fmt", "-check", "-diff")

    variables = {f"TF_VAR_{name}": '{"k": "v"}' if name.endswith("data") else "Whatever-1" for name in required}
    terraform.apply(env=variables)

    assert control.requests(writes_only=True) == []
    state = terraform.state()
    importable = {name for name, kind in load_catalog().resource_types.items() if can_be_imported(kind)}
    assert {address.partition(".")[0] for address in state} == importable
    attributes = [instance["attributes"] for instance in state.values()]
    names = {each["id"]: each["resource_name"] for each in attributes if "resource_name" in each}
    assert names.keys() == live
    assert {uid: names[uid] for uid in awkward} == {uid: normalize("NFC", name) for uid, name in awkward.items()}
    assert "nubes_postgres_user.postgres_app" in state["nubes_postgres_database.postgres_orders"]["dependencies"]

    before = contents(terraform.path)
    assert "nothing to add" in nubes("export")
    assert contents(terraform.path) == before

    refusal = terraform.plan("-destroy", ok=False, env=variables)
    assert "prevent_destroy" in refusal


@pytest.mark.parametrize(
    "switches",
    [
        {"collections": "listed", "echo": "text", "record_names": "suffixed", "postgres_outputs": "old"},
        {"collections": "absent", "echo": "plain", "empty_values": "blurred", "is_created": "missing"},
        {"collections": "bare", "row_order": "newest"},
    ],
    ids=lambda switches: switches["collections"],
)
def test_other_readings_of_the_platform_import_with_no_write_too(cloud, nubes, terraform, switches):
    cloud.control.set_switches(**switches)
    seed_every_service(cloud.emulator)
    nubes("export")
    kinds, variables = load_catalog().resource_types, {}
    required = r'variable "(\w+)" \{\n  description = "(\S+) of (\w+)\..*Give the value'
    for name, attribute, type_name in re.findall(required, text_of(terraform.path)):
        (param,) = (spec.param for spec in kinds[type_name].attributes.values() if spec.name == attribute)
        variables[f"TF_VAR_{name}"] = param.example or next(iter(param.values), "1")

    terraform.apply(env=variables)

    assert cloud.control.requests(writes_only=True) == []
    assert "nubes_postgres_database.postgres_orders" in terraform.state()


def test_filters_choose_instances_and_several_exports_share_a_folder(cloud, nubes, terraform):
    account = cloud.control.seed("s3", "storage")
    for name in ("Prod-a", "prod-b", "test-a"):
        cloud.control.seed("s3bucket", name, {"bucketName": name.lower()})

    nubes("export", "--service", "s3bucket", "--name", "PROD-*")

    assert account in text_of(terraform.path)
    assert len([request for request in cloud.control.requests() if request.path.startswith("/instances/")]) == 2
    nubes("export", "--service", "12")
    assert terraform.plan().changes == dict.fromkeys(
        ["nubes_s3.storage", "nubes_s3bucket.prod_a", "nubes_s3bucket.prod_b"], "import"
    )


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_no_file_is_ever_overwritten(cloud, nubes, tmp_path, flags):
    cloud.control.seed("s3", "storage")
    folder = tmp_path / "new" / "infra"
    nubes("export", "--out", folder)
    assert names_in(folder) == ["nubes.tf", "nubes_s3.import.tf", "nubes_s3.tf"]
    with (folder / "nubes_s3.tf").open("a") as file:
        file.write("# my edits")
    before = contents(folder)
    cloud.control.seed("s3", "archive")

    result = nubes("export", "--out", folder, *flags)

    assert before.items() <= contents(folder).items()
    assert "New files: nubes_s3.2.import.tf, nubes_s3.2.tf" in result
    assert re.findall(r'resource "nubes_s3" "(\w+)"', text_of(folder)) == ["archive", "storage"]


def test_a_backend_must_be_initialised_unless_the_files_tell_everything(cloud, nubes, terraform):
    cloud.control.seed("s3", "storage")
    terraform.write('terraform {\n  backend "local" { path = "../team.tfstate" }\n}\n', "backend.tf")
    assert "its state was not read" in nubes("export")
    terraform.write('resource "nubes_redis" "cache" { resource_name = var.name }')
    cloud.control.seed("redis", "cache")
    before = contents(terraform.path)

    refusal = nubes("export", "--force", ok=False)

    assert refusal.code == 2
    assert "Run `terraform init` there" in refusal
    assert "nubes_redis.cache" in refusal
    assert contents(terraform.path) == before


def test_a_file_over_the_limit_stops_the_export(cloud, nubes, terraform):
    cloud.control.seed("s3", "storage")
    with (terraform.path / "huge.tf").open("wb") as file:
        file.truncate(17 * 1024 * 1024)

    refusal = nubes("export", ok=False)

    assert refusal.code == 2
    assert "huge.tf: it is larger than 16 MiB" in refusal
    assert names_in(terraform.path) == ["huge.tf"]


def test_a_folder_that_names_its_providers_keeps_them(cloud, nubes, terraform):
    cloud.control.seed("s3", "storage")
    own = 'terraform {\r\n  required_providers {\r\n    nubes = { source = "terraform.local/nubes/nubes" }\r\n  }\r\n}'
    (terraform.path / "versions.tf").write_text(own, encoding="utf-8-sig")

    nubes("export")

    assert names_in(terraform.path) == ["nubes_s3.import.tf", "nubes_s3.tf", "versions.tf"]


def test_an_instance_that_cannot_be_read_is_named_and_the_rest_is_written(cloud, nubes, terraform):
    cloud.control.seed("redis", "fine")
    unreadable = cloud.control.seed("redis", "unreadable")
    cloud.control.add_fault("status", status=403, path=f"/instances/{unreadable}", times=None)

    result = nubes("export", ok=False)

    assert result.code == 1
    assert f'"unreadable" ({unreadable}) could not be read' in result
    assert re.findall(r'resource "nubes_redis" "(\w+)"', text_of(terraform.path)) == ["fine"]


def test_mistakes_are_explained_and_write_nothing(cloud, nubes, terraform, tmp_path):
    assert "nothing to export" in nubes("export")
    cloud.control.seed("redis", "cache")
    (tmp_path / "file").touch()
    for arguments, env, explanation in [
        (["--service", "postgress"], {}, "Did you mean postgres?"),
        (["--service", "postgres_user"], {}, "Write --service postgres."),
        (["--name", "cache", "--name", "cahce"], {}, 'No instance matches --name "cahce". Did you mean "cache"?'),
        (["--out", tmp_path / "file" / "inside"], {}, "Choose another folder with --out"),
        ([], {"NUBES_API_TOKEN": ""}, "There is no API token"),
    ]:
        result = nubes("export", *arguments, env=env, ok=False)
        assert result.code == 2
        assert explanation in result
    assert names_in(terraform.path) == []
