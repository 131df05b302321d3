"""`nubes catalog sync` against the emulator."""

import pytest

from nubes.catalog.catalog import Catalog, load_catalog
from nubes.catalog.loading.loader import read_sources
from nubes.catalog.loading.paths import shipped_files
from nubes.engine.plan.deletion_policy import holds_data

CACHE = """
service: {id: 900, name: cache, title: Кэш}
operations:
- id: 9001
  name: create
  kind: instance
  action: create
  params:
  - {id: 9010, code: count, attribute: nodes, type: integer > 0, required: true, default: 1}
  - {id: 9011, code: adminPassword, required: true, default: changeme}
  - {id: 9012, code: domain, required: true, random_default: cache-, unique_scope: provider}
  - {id: 9013, code: s3Uid, type: uuid, ref: 12, label: 'Хранилище "S3"'}
  - id: 9014
    code: limits
    type: map-fixed
    fields:
    - {code: memory, type: integer > 0, default: 512}
    - {code: apiToken}
- id: 9002
  name: modify
  kind: instance
  action: modify
  params: [{id: 9020, code: count, attribute: nodes, type: integer > 0}]
- {id: 9003, name: delete, kind: instance, action: delete}
- {id: 9004, name: create_key, kind: subresource, action: create, subresource: key, params: [{id: 9040, code: label}]}
- {id: 9005, name: delete_key, kind: subresource, action: delete, subresource: key, params: [{id: 9050, code: label}]}
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "work" / "nubes-catalog"


@pytest.fixture
def serve(cloud, tmp_path):
    """Gives the platform one more service file."""

    def add(text):
        (tmp_path / "served.yaml").write_text(text)
        cloud.emulator.account.serve(load_catalog([tmp_path / "served.yaml"]))

    return add


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_platform_as_shipped_is_no_change_in_either_form(nubes, cloud, out):
    assert "36 the same, 0 changed, 0 new, 0 absent, 0 not checked" in nubes("catalog", "sync")
    uncorrected = Catalog(service for _, service in read_sources(shipped_files()).services.values())
    cloud.emulator.account.serve(uncorrected)
    assert "36 the same" in nubes("catalog", "sync", env={"NUBES_API_ENDPOINT": cloud.legacy_url})
    assert not out.exists()
    assert not cloud.control.requests(writes_only=True)


def test_changes_are_shown_and_written_and_our_knowledge_is_kept(nubes, cloud, out):
    cloud.control.add_param("vc_vdc", "backupPassword", default="hunter2-default")
    cloud.control.add_param("vc_nsxt", "routedNetConfiguration.mtu", type="integer > 0", default="1500")
    cloud.control.drop_param("vc_vdc", "cpuGuaranteed")
    cloud.control.renumber("redis")
    result = nubes("catalog", "sync")

    assert "create: backupPassword: new parameter (string, optional, marked sensitive)" in result
    assert "create: cpuGuaranteed: the parameter is gone" in result
    assert "91 redis: changed new ids" in result
    assert f"export NUBES_CATALOG_PATH={out}" in result
    assert files(out) == ["21_vc_vdc.yaml", "22_vc_nsxt.yaml", "91_redis.yaml"]
    text = (out / "21_vc_vdc.yaml").read_text()
    assert "hunter2" not in text + result.output
    assert "holds_data" not in text

    catalog = load_catalog([out])
    vdc = catalog.resource_types["nubes_vc_vdc"]
    assert vdc.attributes["backupPassword"].sensitive
    assert "cpuGuaranteed" not in vdc.attributes
    assert (vdc.attributes["cpuAllocated"].param.max, vdc.service.service.delete_wait_days) == (1000, 14)
    assert catalog.resource_types["nubes_vc_nsxt"].attributes["routedNetConfiguration.mtu"].param.default == "1500"
    assert "nubes_vc_nsxt_snat" in catalog.resource_types

    before = {path: path.read_bytes() for path in out.iterdir()}
    assert "36 the same" in nubes("catalog", "sync", env={"NUBES_CATALOG_PATH": str(out)})
    assert {path: path.read_bytes() for path in out.iterdir()} == before
    assert "Errors: 0. Warnings: 0" in nubes("catalog", "check", out)


def test_a_new_service_applies_after_a_sync(nubes, terraform, cloud, serve, out):
    serve(CACHE)
    assert "0 new" in nubes("catalog", "sync")
    assert "900 cache: new" in nubes("catalog", "sync", "900")
    specs = load_catalog([out]).resource_types["nubes_cache"].attributes
    assert {path for path, spec in specs.items() if spec.sensitive} == {"adminPassword", "limits.apiToken"}
    assert (specs["domain"].param.default, specs["domain"].param.random_default) == (None, "cache-")
    assert (specs["s3Uid"].param.ref, specs["s3Uid"].param.label) == (12, 'Хранилище "S3"')
    assert "37 the same" in nubes("catalog", "sync")
    # The platform does not say what holds data, and a loss must not pass the review.
    assert all(holds_data(load_catalog([out]).resource_types[name]) for name in ("nubes_cache", "nubes_cache_key"))

    terraform.env["NUBES_CATALOG_PATH"] = str(out)
    terraform.write("""
        resource "nubes_cache" "main" {
          resource_name  = "sessions"
          param_count    = 2
          admin_password = "correct horse"
        }
        resource "nubes_cache_key" "app" {
          cache_id = nubes_cache.main.id
          label    = "app"
        }
    """)
    terraform.apply()
    made = cloud.control.instance("sessions")
    assert (made.params["count"], list(made.subresources["key"])) == (2, ["app"])

    # With no list of operations, the account's instances show what a service has.
    cloud.control.set_switches(discovery="legacy_only")
    terraform.write('resource "nubes_cache" "b" {\nresource_name = "b"\nadmin_password = "battery"\n}', "b.tf")
    terraform.apply(converges=False)
    result = nubes("catalog", "sync", "--out", "gateway", env={"NUBES_CATALOG_PATH": ""})
    assert "lists no service's operations" in result
    found = load_catalog([out.parent / "gateway"]).services[900]
    assert {operation.id for operation in found.operations} == {9001, 9002, 9003, 9004, 9005}


def test_a_service_of_the_account_is_found_and_takes_no_name_in_use(nubes, cloud, serve, out):
    serve(CACHE.replace("name: cache", "name: redis_"))
    cloud.control.seed(900, "sessions")
    assert "900 redis_900: new" in nubes("catalog", "sync")
    assert {"nubes_redis", "nubes_redis_900"} <= set(load_catalog([out]).resource_types)


def test_the_users_files_are_never_lost(nubes, cloud, out):
    out.mkdir()
    corrections = b"service: 21\ncorrections:\n- {param: cpuAllocated, set: {max: 2000}, reason: Our terms.}\n"
    (out / "21_vc_vdc.yaml").write_bytes(corrections)
    nubes("catalog", "sync", "21")
    service = out / "21_vc_vdc.2.yaml"
    edited = ("\ufeff# mine\n" + service.read_text().replace("max: 4096", "max: 8192")).replace("\n", "\r\n").encode()
    service.write_bytes(edited)
    cloud.control.add_param("vc_vdc", "zone")

    assert "kept the old text as 21_vc_vdc.2.yaml.bak" in nubes("catalog", "sync")
    assert (out / "21_vc_vdc.yaml").read_bytes() == corrections
    assert (out / "21_vc_vdc.2.yaml.bak").read_bytes() == edited
    specs = load_catalog([out]).resource_types["nubes_vc_vdc"].attributes
    assert (specs["cpuAllocated"].param.max, specs["memAllocated"].param.max, "zone" in specs) == (2000, 8192, True)

    cloud.control.drop_param("vc_vdc", "cpuAllocated")
    synced = service.read_bytes()
    result = nubes("catalog", "sync", ok=False)
    assert (result.code, "not written" in result, "cpuAllocated matches nothing" in result) == (1, True, True)
    assert service.read_bytes() == synced


def test_what_cannot_be_read_is_kept_and_said(nubes, cloud, out):
    cloud.control.add_param("vc_vdc", "zone")
    for path in ("/instanceOperations/default/112", "/serviceOperation/112", "/instanceOperations/default/9"):
        cloud.control.add_fault("status", path=path, times=None)
    result = nubes("catalog", "sync", "777", ok=False)
    assert result.code == 1
    assert "not checked: modify: the Nubes API answered HTTP 500" in result
    assert "777: this stand has no such service" in result
    vdc = load_catalog([out]).services[21]
    assert vdc.operation("create").param("zone")
    assert [param.code for param in vdc.operation("modify").params] == ["cpuAllocated", "memAllocated", "storageConfig"]


def test_an_id_that_another_stand_gives_to_another_service_is_not_trusted(nubes, cloud, serve, out):
    serve(CACHE.replace("id: 9001", "id: 9"))
    cloud.control.renumber("vc_vdc")
    cloud.control.set_switches(discovery="legacy_only")
    assert "21 vc_vdc: not checked operation 9 seems to belong to another service" in nubes("catalog", "sync")
    assert not out.exists()


@pytest.mark.parametrize(
    ("args", "env", "message"),
    [
        ([], {"NUBES_API_TOKEN": ""}, "There is no API token"),
        ([], {"NUBES_API_TOKEN": "stale"}, "HTTP 401"),
        (["--out", "file"], {}, "Give --out a folder"),
    ],
)
def test_bad_input_writes_nothing(nubes, out, args, env, message):
    (out.parent / "file").touch()
    result = nubes("catalog", "sync", "21", *args, env=env, ok=False)
    assert (result.code, message in result, files(out.parent)) == (2, True, ["file"])
