"""Lists, identities and generated configuration, with the provider in process."""

import asyncio
import dataclasses

import msgspec
import pytest

from nubes.emulator.sample import seed_sample
from nubes.emulator.transport import EmulatorTransport
from nubes.plugin.diagnostics import Diagnostics
from nubes.provider.provider import NubesProvider
from tests.support.standin import StandIn, shipped_catalog

INSTANCE_TYPES = {each.type_name: each for each in shipped_catalog().instances.values()}
GIT = "https://deploy:a-token-of-git@git.example.com/app.git"


@pytest.fixture
def standin():
    return StandIn()


def query(standin, type_name, limit=100, *, whole=False, **filters):
    """The provider, what it has listed, and its diagnostics."""
    provider = NubesProvider(standin.catalog, network=EmulatorTransport(standin.emulator))
    listing, diagnostics = provider.list_resources[type_name], Diagnostics()
    provider.configure(dict.fromkeys(provider.schema.attributes) | standin.provider, diagnostics)
    config = dict.fromkeys(listing.schema.attributes) | filters
    listing.validate(config, diagnostics)
    found = [] if diagnostics.failed else asyncio.run(listing.search(config, limit, diagnostics, whole=whole))
    return provider, found, diagnostics


def names(standin, **filters):
    _, found, diagnostics = query(standin, "nubes_s3", **filters)
    assert diagnostics == []
    return [each.display_name for each in found]


def generate(standin, type_name, name):
    """Puts the generated block and its import into the stand-in, and returns the block."""
    provider, (found,), diagnostics = query(standin, type_name, whole=True, resource_name=name)
    identity = provider.identities[type_name]
    config = provider.generate_config(type_name, found.state)
    standin.config[f"{type_name}.found"] = config
    standin.imports[f"{type_name}.found"] = identity.import_id(identity.of(found.state))
    assert diagnostics == []
    return config


def assert_imports_unchanged(standin):
    run = standin.apply()
    assert run.ok, run
    assert (run.changes, set(run.plan.imported)) == ({}, set(standin.imports))
    assert standin.plan().changes == {}
    assert standin.cloud.requests(writes_only=True) == []


def seed_with_parents(cloud, resource_type):
    for spec in resource_type.attributes.values():
        if spec.param.ref not in (None, resource_type.service.id) and not cloud.instances(service=spec.param.ref):
            seed_with_parents(cloud, shipped_catalog().instances[spec.param.ref])
    cloud.seed(resource_type.service.id, resource_type.service.name)


@pytest.mark.parametrize("type_name", INSTANCE_TYPES)
def test_the_generated_configuration_of_each_type_imports_with_no_write(standin, type_name):
    resource_type = INSTANCE_TYPES[type_name]
    seed_with_parents(standin.cloud, resource_type)
    config = generate(standin, type_name, resource_type.service.name)
    assert config["resource_name"] == resource_type.service.name
    assert_imports_unchanged(standin)


def test_filters(standin):
    for name in ("prod-b", "Prod-A", "Тест"):
        standin.cloud.seed("s3", name)
    for status in ("suspended", "draft", "deleted"):
        standin.cloud.seed("s3", status, status=status)
    standin.cloud.seed("dummy", "prod-c")

    assert names(standin) == names(standin, whole=True) == ["Prod-A", "prod-b", "suspended", "Тест"]
    assert names(standin, resource_name=" тест") == ["Тест"]
    assert names(standin, name_regex="^prod") == ["prod-b"]
    assert names(standin, status="suspended") == ["suspended"]
    assert names(standin, status="suspended", name_regex="prod") == []


@pytest.mark.parametrize(
    ("filters", "summary"),
    [({"status": "deleted"}, "no such status"), ({"name_regex": "("}, "name_regex is not valid")],
)
def test_a_bad_filter_is_refused(standin, filters, summary):
    _, _, (error,) = query(standin, "nubes_s3", **filters)
    assert (error.summary, error.path) == (f"list.nubes_s3: {summary}", tuple(filters))


def test_only_a_list_that_is_cut_short_warns(standin):
    standin.cloud.seed_many("s3", 3, "files")
    assert len(names(standin, limit=3)) == 3
    assert [each.path.rpartition("/")[2] for each in standin.cloud.requests()] == ["instances"]

    _, found, (warning,) = query(standin, "nubes_s3", limit=2)
    assert [each.display_name for each in found] == ["files-1", "files-2"]
    assert "only 2 of 3" in warning.summary


def test_an_instance_that_goes_during_the_query_leaves_room_for_the_next(standin):
    first = standin.cloud.seed("s3", "a")
    standin.cloud.seed_many("s3", 2, "b")
    standin.cloud.add_fault("callback", path=f"/instances/{first}", callback=lambda _: standin.cloud.delete(first))
    assert names(standin, limit=2, whole=True) == ["b-1", "b-2"]


def test_instances_that_cannot_be_read_give_one_error_and_no_short_list(standin):
    standin.cloud.seed_many("s3", 4, "files")
    standin.cloud.add_fault("status", status=403, path="/instances/*", nth=2, times=None)
    _, found, (error,) = query(standin, "nubes_s3", whole=True)
    assert (found, error.severity) == ([], "error")
    assert "403" in error.detail + error.summary


def test_no_secret_is_listed_or_generated(standin):
    seed_sample(standin.cloud)
    standin.cloud.seed("postgres", "db", subresources={"user": [{"username": "app", "role": "ddl_user"}]})
    standin.cloud.seed("nodejs", "app", {"appConfiguration": {"gitPath": GIT}, "jsonEnv": {"A": "a-value-of-env"}})
    password = standin.cloud.instance("db").vault["users"]["app"]["password"]

    listed = [query(standin, name, whole=True)[1] for name in ("nubes_postgres", "nubes_nodejs")]
    database = generate(standin, "nubes_postgres", "db")
    app = generate(standin, "nubes_nodejs", "app")

    for secret in (password, "a-token-of-git", "a-value-of-env"):
        assert secret not in repr([listed, database, app])
    assert_imports_unchanged(standin)


def test_outputs_flags_and_a_value_that_validation_refuses_are_left_out(standin, monkeypatch):
    standin.cloud.seed("redis", "cache", status="suspended")
    specs = INSTANCE_TYPES["nubes_redis"].attributes
    cpu = specs["clusterConfiguration.cpu"]
    narrowed = {role: msgspec.structs.replace(param, max=1) for role, param in cpu.by_role.items()}
    monkeypatch.setitem(specs, cpu.path, dataclasses.replace(cpu, by_role=narrowed))
    config = generate(standin, "nubes_redis", "cache")

    assert [config[name] for name in ("id", "status", "keep_on_destroy", "suspend_on_destroy")] == [None] * 4
    assert config["cluster_configuration"]["cpu"] is None
    assert config["cluster_configuration"]["memory"] is not None
    assert_imports_unchanged(standin)
