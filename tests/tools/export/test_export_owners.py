"""What an export takes as already managed, and how new blocks refer to it."""

import json
from dataclasses import replace

import msgspec
import pytest

from nubes.hcl.addresses import address_text, parse_address
from nubes.hcl.writing import Expression
from nubes.tools.export.errors import ExportError
from nubes.tools.export.folder import read_folder
from nubes.tools.export.output_files import provider_files, service_files, write_files
from nubes.tools.state.addresses import after_moves
from nubes.tools.state.reader import entries_of
from tests.tools.export.accounts import Export, in_state, instance, uid_of

S3, DB = uid_of("storage"), uid_of("db")
STORAGE = instance("s3", "storage")
BUCKET = instance("s3bucket", "photos", {"s3UserUid": S3})
SERVER = instance(
    "postgres", "db", out={"users": {"app": {"role": "app_user"}}, "databases": {"orders": {"dbOwner": "app"}}}
)
BLOCK = 'resource "nubes_s3" "main" {\n  resource_name = var.name\n}\n'


@pytest.fixture
def folder(tmp_path):
    def write(text, name="main.tf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        return read_folder(tmp_path)

    return write


def import_of(address, import_id):
    return f'import {{\n  to = {address}\n  id = "{import_id}"\n}}\n'


def link_of_bucket(export):
    ((address, bucket),) = export.added.items()
    return bucket.resource.values["s3UserUid"], export.depends_on().get(address, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.tf", BLOCK + import_of("nubes_s3.main", S3.upper())),
        ("main.tofu", BLOCK + import_of("nubes_s3.main", "STORAGE")),
        ("main.tf", "\ufeff" + (BLOCK + import_of("nubes_s3.main", S3)).replace("\n", "\r\n")),
        ("main.tf.json", {"resource": {"nubes_s3": {"main": {}}}, "import": {"to": "nubes_s3.main", "id": S3}}),
        (
            "main.tf.json",
            [{"resource": [{"nubes_s3": [{"main": [{}]}]}]}, {"import": [{"to": "nubes_s3.main", "id": S3}]}],
        ),
    ],
)
def test_an_imported_instance_is_skipped_and_referred_to(folder, name, text):
    assert link_of_bucket(Export(STORAGE, BUCKET, folder=folder(text, name))) == (Expression("nubes_s3.main.id"), [])


@pytest.mark.parametrize(
    ("text", "state", "link"),
    [
        (BLOCK, in_state("nubes_s3.main", id=S3.upper()), (Expression("nubes_s3.main.id"), [])),
        (BLOCK, in_state("nubes_s3.main", id=S3, entry={"status": "tainted"}), (S3, ["nubes_s3.main"])),
        (BLOCK, in_state("nubes_s3.main", id=S3, entry={"index_key": 0}), (S3, ["nubes_s3.main"])),
        (BLOCK, in_state("nubes_s3.main", id=uid_of("gone"), resource_name="storage"), (S3, ["nubes_s3.main"])),
        (BLOCK.replace("var.name", '"Storage"'), [], (S3, ["nubes_s3.main"])),
        (BLOCK + import_of("nubes_s3.main", S3), in_state("nubes_s3.main", id=uid_of("x")), (S3, ["nubes_s3.main"])),
        ('module "m" { source = "a/b/c" }', in_state("nubes_s3.x", module='module.m["."]', id=S3), (S3, ["module.m"])),
        ("removed { from = nubes_s3.main }", in_state("nubes_s3.main", id=S3), (S3, [])),
        (
            'resource "nubes_s3" "all" { for_each = var.x }\nmoved {\n from = nubes_s3.one\n to = nubes_s3.all["a"]\n}',
            in_state("nubes_s3.one", id=S3),
            (Expression('nubes_s3.all["a"].id'), []),
        ),
    ],
)
def test_an_id_is_referred_to_only_where_it_is_known_at_plan(folder, text, state, link):
    export = Export(STORAGE, BUCKET, folder=folder(text), state=state)
    assert link_of_bucket(export) == link
    assert export.owners.undeclared == export.owners.unidentified == []


def test_a_resource_with_no_block_is_skipped_and_reported():
    export = Export(STORAGE, BUCKET, state=in_state("nubes_s3.main", id=S3))
    assert link_of_bucket(export) == (S3, [])
    assert export.owners.undeclared == [parse_address("nubes_s3.main")]


def test_a_namesake_in_another_workspace_is_another_instance():
    (entry,) = in_state("nubes_s3.main", id=uid_of("elsewhere"), resource_name="storage")
    assert list(Export(STORAGE, state=[replace(entry, other_workspace="dev")]).added) == ["nubes_s3.storage"]


@pytest.mark.parametrize(
    "where",
    [{"provider": ".dr"}, {"entry": {"index_key": "b", "provider": 'provider["x/nubes/nubes"].by["b"]'}}],
)
def test_a_namesake_in_the_account_of_an_alias_is_another_instance(folder, where):
    declared = folder(BLOCK.replace("var.name", '"storage"'))
    state = in_state("nubes_s3.main", id=uid_of("elsewhere"), resource_name="storage", **where)
    assert list(Export(STORAGE, folder=declared, state=state).added) == ["nubes_s3.storage"]

    # One instance in this account shows that the alias is for it, so the other was made again in the cabinet.
    state += in_state("nubes_s3bucket.photos", id=uid_of("photos"), **where)
    assert not Export(STORAGE, BUCKET, folder=declared, state=state).added


def test_data_sources_comments_and_computed_names_manage_nothing(folder):
    text = BLOCK + f'/* {import_of("nubes_s3.main", S3)} */\ndata "nubes_s3" "a" {{ resource_name = "storage" }}'
    export = Export(STORAGE, folder=folder(text), state=in_state("nubes_s3.a", mode="data", id=S3))
    assert list(export.added) == ["nubes_s3.storage"]
    assert export.owners.unidentified == [parse_address("nubes_s3.main")]


def test_modules_and_override_files_are_read(folder):
    folder('module "m" { source = "./m" }')
    folder(BLOCK + 'module "again" { source = "../" }', "m/z.tf")
    declared = folder({"resource": {"nubes_s3": {"main": {"resource_name": "storage"}}}}, "m/a_override.tf.json")
    assert link_of_bucket(Export(STORAGE, BUCKET, folder=declared)) == (S3, ["module.m"])


def test_an_import_tells_namesakes_apart(folder):
    text = 'resource "nubes_s3" "a" { resource_name = "storage" }\n' + import_of("nubes_s3.a", S3)
    (added,) = Export(STORAGE, instance("s3", "Storage"), folder=folder(text)).added.values()
    assert added.import_id == uid_of("Storage")


USER = 'resource "nubes_postgres_user" "u" {\n  postgres_id = nubes_postgres.main.id\n  username = %s\n}\n'
GO_USER = {"id": f"{DB}:user:{'f' * 64}", "postgres_id": DB, "username": "app"}


@pytest.mark.parametrize(
    ("text", "state", "is_referred_to"),
    [
        (USER % "var.x", in_state("nubes_postgres_user.u", **GO_USER), True),
        (USER % "var.x", in_state("nubes_postgres_user.u", **GO_USER | {"username": "App"}), False),
        (USER % "var.x" + import_of("nubes_postgres_user.u", "db/app"), [], True),
        (USER % "var.x" + import_of("nubes_postgres_user.u", f"{DB}:user:app"), [], True),
        (USER % '"app"', [], False),
    ],
)
def test_a_new_database_comes_after_its_managed_owner(folder, text, state, is_referred_to):
    parent = 'resource "nubes_postgres" "main" {}\n' + import_of("nubes_postgres.main", DB)
    export = Export(SERVER, folder=folder(parent + text), state=state)
    ((address, database),) = export.added.items()
    assert address == "nubes_postgres_database.main_orders"
    expected = (Expression("nubes_postgres_user.u.username"), {})
    if not is_referred_to:
        expected = ("app", {address: ["nubes_postgres_user.u"]})
    assert (database.resource.values["dbOwner"], export.depends_on()) == expected


def test_one_resource_may_manage_several_administrators():
    org = instance("vc_org", "org", out={"users": [{"email": f"{name}@example.com"} for name in "abc"]})
    admins = json.dumps([{"email": "A@example.com"}, {"email": "b@example.com"}])
    export = Export(org, state=in_state("nubes_vc_org_user.all", id=f"{org.uid}:user:x", admins=admins))
    assert list(export.added) == ["nubes_vc_org.org", "nubes_vc_org_user.org_c_example_com"]


def test_a_key_may_name_an_instance():
    group = instance("vc_vdc_group", "group", out={"vdcs": [{"vdcUid": uid_of("spare")}]})
    spare = [instance("vc_vdc", "spare")]
    state = in_state("nubes_vc_vdc_group_vdc.x", id=f"{group.uid}:vdc:x", vdc_uid="Spare")
    assert len(Export(group, filtered_out=spare).added) == 2
    assert len(Export(group, filtered_out=spare, state=state).added) == 1


@pytest.mark.parametrize("state_id", [uid_of("org"), f"{uid_of('org')}:ip_allocation"], ids=["go", "ours"])
def test_a_new_parent_leaves_out_what_a_managed_modifier_owns(state_id):
    org = instance("vc_org", "org", {"vIPConfigure": [{"name": "internet", "count": "0"}]})
    state = in_state("nubes_vc_org_ip_allocation.main", id=state_id, organization="org")
    (added,) = Export(org, state=state).added.values()
    assert "vIPConfigure" not in added.resource.values


@pytest.mark.parametrize(("argument", "added"), [("true", ["snat"]), ("null", ["snat", "network"])])
def test_no_modifier_is_added_for_a_value_that_the_parent_sets(folder, argument, added):
    edge = instance("vc_nsxt", "edge", {"needEnableAVI": True, "ipSpaceName": "internet"})
    declared = folder(f'resource "nubes_vc_nsxt" "main" {{ need_enable_avi = {argument} }}')
    export = Export(edge, folder=declared, state=in_state("nubes_vc_nsxt.main", id=edge.uid))
    assert list(export.added) == [f"nubes_vc_nsxt_{name}.main" for name in added]


def zone(*records):
    entries = [{"recordName": name, "recordType": type, "recordTTL": 60, "recordInput": "x"} for name, type in records]
    return instance("zones_v2", "zone", {"zoneName": "example.com", "records": entries})


@pytest.mark.parametrize(("records", "count"), [("var.records", 0), ("jsonencode([])", 1), ('"[]"', 1), ("null", 1)])
def test_no_record_is_added_to_a_zone_that_sets_its_records(folder, records, count):
    declared = folder(f'resource "nubes_zones_v2" "z" {{\n  resource_name = "zone"\n  records = {records}\n}}')
    assert len(Export(zone(("www", "A")), folder=declared).added) == count


def test_a_new_zone_never_takes_over_managed_records():
    state = in_state("nubes_zones_v2_record.www", id=f"{uid_of('zone')}:record:x", record_name="www.example.com.")
    export = Export(zone(("www", "A"), ("mail", "A"), ("both", "A"), ("both", "TXT")), state=state)
    assert list(export.added) == ["nubes_zones_v2.zone", "nubes_zones_v2_record.zone_mail"]
    assert "records" not in export.added["nubes_zones_v2.zone"].resource.values
    assert "several items have this key" in str(export.discovery.left_out[0])


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ('resource "nubes_s3" "storage" { resource_name = "other" }', []),
        ("moved {\n  from = nubes_s3.storage\n  to = module.m.nubes_s3.x\n}", []),
        ("removed { from = nubes_s3.storage }", []),
        (import_of('nubes_s3.storage["a"]', "other"), []),
        ("", in_state("nubes_s3.storage", id=uid_of("other"))),
    ],
)
def test_a_label_in_use_is_avoided(folder, text, state):
    (address,) = Export(STORAGE, folder=folder(text), state=state).added
    assert address.startswith("nubes_s3.storage_")


def test_a_variable_in_use_is_avoided(folder):
    declared = folder({"variable": {"pgadmin_app_password": {}}}, "variables.tf.json")
    (added,) = Export(instance("pgadmin", "app", {"login": "a@example.com"}), folder=declared).added.values()
    assert [variable.name for variable in added.variables] == ["pgadmin_app_password_"]


@pytest.mark.parametrize(
    ("address", "moves", "moved"),
    [
        ("t.a[1]", ["t.b t.c", "t.a t.b"], "t.c[1]"),
        ("t.a", ["t.a t.a[0]"], "t.a[0]"),
        ('t.a["x"]', ['t.a["y"] t.b'], 't.a["x"]'),
        ('module.m["k"].t.a', ["module.m module.n"], 'module.n["k"].t.a'),
        ("module.m.t.a", ["module.m.t.a t.b"], "t.b"),
        ("t.a", ["t.a t.b", "t.b t.a"], "t.a"),
    ],
)
def test_moves(address, moves, moved):
    pairs = [tuple(map(parse_address, move.split())) for move in moves]
    assert address_text(after_moves(parse_address(address), pairs)) == moved


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [("a.tf", '\nresource "a" "b" {\n  x = = 1\n}', "a.tf cannot be parsed from line 3"), ("a.tf.json", "{", "JSON")],
)
def test_a_file_with_bad_syntax_stops_the_export(folder, name, text, words):
    with pytest.raises(ExportError, match=words):
        folder(text, name)


def test_an_encrypted_state_is_not_taken_for_an_empty_one():
    assert entries_of(b"") == []
    with pytest.raises(msgspec.ValidationError, match="resources"):
        entries_of(b'{"serial": 1, "encrypted_data": "abc"}')


def test_an_export_can_read_its_own_numbers(tmp_path):
    app = instance("http", "app", {"ingressAnnotations": {"small": 1e-07, "large": 1e20}})
    write_files(tmp_path, service_files(list(Export(app).added.values()), tmp_path))
    assert Export(app, folder=read_folder(tmp_path)).added == {}


def test_the_provider_is_declared_once(folder, tmp_path):
    ((name, text),) = provider_files(folder('provider "nubes" {}', "nubes.tf"), tmp_path, "a/b").items()
    assert (name, "required_providers" in text, 'provider "nubes"' in text) == ("nubes.2.tf", True, False)
    declared = folder({"terraform": {"required_providers": {"nubes": {}}}}, "versions.tf.json")
    assert provider_files(declared, tmp_path, "a/b") == {}


def test_a_failed_write_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "b.tf").write_text("mine")
    with pytest.raises(FileExistsError):
        write_files(tmp_path, {"a.tf": "new", "b.tf": "new"})
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"b.tf": "mine"}
