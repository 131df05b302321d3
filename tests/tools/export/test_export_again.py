"""`nubes export` into a folder that already manages something, with real Terraform."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from nubes.emulator.sample import seed_stand
from nubes.tools.install.mirror import DEFAULT_ADDRESS
from tests.e2e.conformance.go_state import POSTGRES, STAND, GoState
from tests.tools.export.folders import contents, text_of


@pytest.fixture(autouse=True)
def binary_on_path(binary, cli_env, tmp_path):
    """Lets `nubes` find the program that initialised the folder."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / binary.name).symlink_to(binary)
    cli_env["PATH"] = f"{folder}:{cli_env['PATH']}"


def delete_imports(folder):
    for file in folder.glob("*.import.tf"):
        file.unlink()


def test_a_second_export_keeps_the_first_even_with_force(cloud, nubes, terraform):
    cloud.control.seed("s3", "storage")
    for name in ("alpha", "beta"):
        cloud.control.seed("s3bucket", name, {"bucketName": name})
    nubes("export", "--name", "alpha")
    terraform.apply(converges=False)
    before = contents(terraform.path)

    nubes("export", "--name", "beta", "--force")

    assert before.items() <= contents(terraform.path).items()
    assert terraform.plan().changes == {"nubes_s3bucket.beta": "import"}


def test_a_label_stays_when_a_similar_name_appears(cloud, nubes, terraform):
    kafka = cloud.control.seed("kafka", "bus", subresources={"topic": [{"nameTopic": "orders.paid"}]})
    nubes("export")
    terraform.apply(converges=False)
    delete_imports(terraform.path)
    cloud.control.add_subresource(kafka, "topic", {"nameTopic": "orders-paid"})

    nubes("export", "--force")
    terraform.apply()

    assert cloud.control.requests(writes_only=True) == []
    topics = {address: each["attributes"].get("name_topic") for address, each in terraform.state().items()}
    assert topics.pop("nubes_kafka_topic.bus_orders_paid") == "orders.paid"
    assert list(filter(None, topics.values())) == ["orders-paid"]
    before = contents(terraform.path)
    assert "nothing to add" in nubes("export")
    assert contents(terraform.path) == before


@pytest.mark.also_opentofu
def test_the_state_tells_what_modules_loops_and_other_workspaces_manage(cloud, nubes, terraform):
    terraform.write("""
        terraform {
          backend "local" { path = "elsewhere/state.json" }
        }
        variable "prefix" { default = "team" }
        resource "nubes_s3" "each" {
          for_each      = toset(["a", "b"])
          resource_name = "${var.prefix}-${terraform.workspace}-${each.key}"
          display_name  = "${terraform.workspace}_${each.key}"
        }
        module "bus" {
          source = "./bus"
          name   = "${terraform.workspace}-bus"
        }
    """)
    terraform.write(
        """
        terraform {
          required_providers {
            nubes = { source = "terraform.local/nubes/nubes" }
          }
        }
        variable "name" {}
        resource "nubes_kafka" "this" {
          resource_name         = var.name
          cluster_configuration = { replicas = 1 }
        }
        """,
        "bus/main.tf",
    )
    terraform.apply(converges=False)
    terraform.run("workspace", "new", "prod")
    terraform.apply(converges=False)
    cloud.control.seed("s3bucket", "photos", {"bucketName": "photos", "s3UserUid": "team-prod-b"})
    cloud.control.add_subresource("prod-bus", "topic", {"nameTopic": "events"})
    cloud.control.add_subresource("default-bus", "topic", {"nameTopic": "theirs"})

    result = nubes("export")

    assert terraform.plan().changes == {
        "nubes_s3bucket.photos": "import",
        "nubes_kafka_topic.prod_bus_events": "import",
    }
    assert re.search(r's3_user_uid += nubes_s3\.each\["b"\]\.id', text_of(terraform.path))
    assert "depends_on = [module.bus]" in text_of(terraform.path)
    assert 'the workspace "default"' in result


def test_edited_and_moved_blocks_are_left_alone_and_referred_to(cloud, nubes, terraform):
    users = [{"username": "app", "role": "app_user"}]
    server = cloud.control.seed("postgres", "db", subresources={"user": users})
    cloud.control.seed("redis", "cache")
    nubes("export")
    terraform.apply(converges=False)
    delete_imports(terraform.path)
    renamed = (
        (terraform.path / "nubes_postgres.tf").read_text().replace('"nubes_postgres" "db"', '"nubes_postgres" "main"')
    )
    terraform.write(renamed.replace("nubes_postgres.db", "nubes_postgres.main"), "databases.tf")
    for name in ("nubes_postgres.tf", "nubes_redis.tf"):
        (terraform.path / name).unlink()
    refactoring = {
        "moved": [{"from": "nubes_postgres.db", "to": "nubes_postgres.main"}],
        "removed": [{"from": "nubes_redis.cache", "lifecycle": {"destroy": False}}],
    }
    terraform.write(json.dumps(refactoring), "refactoring.tf.json")
    cloud.control.add_subresource(server, "database", {"dbName": "orders", "dbOwner": "app"})
    cloud.control.seed("postgres", "DB!")
    cloud.control.seed("redis", "Cache!")

    nubes("export")
    terraform.apply()

    assert cloud.control.requests(writes_only=True) == []
    state = terraform.state()
    names = [each["attributes"].get("resource_name") for each in state.values()]
    assert sorted(filter(None, names)) == ["Cache!", "DB!", "db"]
    needed = {"nubes_postgres.main", "nubes_postgres_user.db_app"}
    assert needed <= set(state["nubes_postgres_database.main_orders"]["dependencies"])


def test_a_go_provider_state_on_a_remote_backend_counts(cloud, nubes, terraform, new_workspace):
    go, remote = GoState(cloud.control, DEFAULT_ADDRESS), new_workspace("remote")
    go.stand()
    go.postgres()
    go.save(remote)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=remote.path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/terraform.tfstate"
        terraform.write(f'terraform {{\n  backend "http" {{ address = "{address}" }}\n}}\n', "backend.tf")
        # With computed names, only the state can tell what the blocks manage.
        terraform.write(re.sub(r'(resource_name|username|db_name) += (".*")', r"\1 = lower(\2)", STAND + POSTGRES))
        try:
            terraform.init()
            result = nubes("export")
        finally:
            server.shutdown()

    assert "Warning" not in result
    added = re.findall(r"to = (\S+)", text_of(terraform.path))
    assert added == ["nubes_vc_org.my_org"]
    assert "v_ip_configure" not in (terraform.path / "nubes_vc_org.tf").read_text()


def test_a_state_that_cannot_be_read_stops_the_export(cloud, nubes, terraform, tmp_path):
    cloud.control.seed("redis", "cache")
    terraform.init()
    before = contents(terraform.path)
    terraform.write('{"version": 4, "resources": [', "terraform.tfstate")

    broken = nubes("export", "--force", ok=False)
    no_program = nubes("export", env={"PATH": str(tmp_path / "empty")}, ok=False)

    assert (broken.code, no_program.code) == (2, 2)
    assert "The state of" in broken
    assert "terraform said" in broken or "tofu said" in broken
    assert "Neither terraform nor tofu is on PATH" in no_program
    assert contents(terraform.path) == before


def test_the_exported_stand_can_be_destroyed_and_applied_again(cloud, nubes, terraform):
    cloud.control.set_switches(delete_when="running")
    seed_stand(cloud.control)
    # The cluster comes last and alone, so that its order rests on what the folder already has.
    nubes("export", "--service", "vc_org", "--service", "vc_vdc", "--service", "vc_nsxt")
    nubes("export", "--name", "stand-cluster")
    terraform.apply(converges=False)
    delete_imports(terraform.path)
    for file in terraform.path.glob("nubes_*.tf"):
        flags = "suspend_on_destroy = false\n  keep_on_destroy = false"
        file.write_text(re.sub(r"lifecycle \{\s+prevent_destroy = true\s+\}", flags, file.read_text()))
    terraform.apply(converges=False)

    terraform.destroy()
    assert cloud.control.instances() == []
    terraform.apply()

    assert sorted(each.name for each in cloud.control.instances()) == [
        "stand-cluster",
        "stand-edge",
        "stand-org",
        "stand-vdc",
    ]
    needs = {address: each.get("dependencies", []) for address, each in terraform.state().items()}
    assert "nubes_vc_nsxt.stand_edge" in needs["nubes_vc_org_ip_allocation.stand_org"]
    assert "nubes_vc_org_ip_allocation.stand_org" in needs["nubes_vc_nsxt_snat.stand_edge"]
    edge_settings = {"nubes_vc_nsxt_snat.stand_edge", "nubes_vc_nsxt_network.stand_edge"}
    assert edge_settings <= set(needs["nubes_k8s_sthutrval_cluster.stand_cluster"])


def test_a_credential_in_a_url_is_never_written_or_shown(cloud, nubes, terraform):
    urls = ["https://gh-s3cr3t@example.com/a.git", "https://example.com/a.git?private_token=s3cr3t"]
    for number, url in enumerate([*urls, "https://example.com/open.git?ref=main"]):
        cloud.control.seed("nodejs", f"app-{number}", {"appConfiguration": {"gitPath": url}})

    result = nubes("export")

    assert "s3cr3t" not in text_of(terraform.path) + result.stdout + result.stderr
    assert "https://example.com/open.git?ref=main" in text_of(terraform.path)
    terraform.apply(converges=False)
    assert cloud.control.requests(writes_only=True) == []


def test_a_state_of_another_account_gets_a_warning(cloud, nubes, terraform):
    cloud.control.seed("s3", "storage")
    other_account = {"NUBES_API_TOKEN": cloud.control.add_token("colleague", same_account=False)}
    nubes("export")
    terraform.apply(converges=False)

    assert "Check the token and the endpoint" in nubes("export", env=other_account)
    assert "Warning" not in nubes("export")
    # A filter that leaves out the state's instances does not make the account another one.
    assert "Warning" not in nubes("export", "--service", "redis")
