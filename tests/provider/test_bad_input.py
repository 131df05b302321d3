"""Bad input gives one diagnostic with the path and the remedy, and changes nothing in the cloud."""

import socket

import pytest

from tests.support.configuration import NO_ADDRESSES, REDIS, VDC
from tests.support.outcome import about, jobs, writes

BAD = {
    # address: the attributes, the path, the remedy
    "vc_vdc.range": (VDC | {"cpu_allocated": 5000}, "cpu_allocated", "The most is 1000"),
    "vc_vdc.fraction": (VDC | {"cpu_allocated": 1.5}, "cpu_allocated", "Write digits only"),
    "vc_vdc.json": (VDC | {"storage_config": '[{"name": "SSD",]'}, "storage_config", "jsonencode()"),
    "vc_vdc.shape": (VDC | {"storage_config": '{"name": "SSD"}'}, "storage_config", "must be a JSON array"),
    "vc_vdc.key": (VDC | {"storage_config": '[{"nmae": "SSD"}]'}, "storage_config[0].nmae", "The nearest is name"),
    "vc_vdc.entry": (VDC | {"storage_config": '[{"name": "a", "size": -1}]'}, "storage_config[0].size", "The least"),
    "redis.zero": (REDIS | {"cluster_configuration": {"cpu": 0}}, "cluster_configuration.cpu", "The least is 1"),
    "redis.choice": (
        REDIS | {"cluster_configuration": {"replicas": 8}},
        "cluster_configuration.replicas",
        "The nearest is 7",
    ),
    "redis.field": (
        {"access_configuration": NO_ADDRESSES | {"master_access_list": "[1,"}},
        "access_configuration.master_access_list",
        "jsonencode",
    ),
    "redis.duration": (REDIS | {"operation_timeout": "10 minutes"}, "operation_timeout", '"1h30m"'),
    "redis.negative": (REDIS | {"operation_timeout": "-5m"}, "operation_timeout", '"1h30m"'),
    "redis.level": (REDIS | {"log_level": "loud"}, "log_level", "none, info, debug"),
    "redis.state": (REDIS | {"desired_state": "stopped"}, "desired_state", '"running"'),
    "redis.blank": (REDIS | {"resource_name": " "}, "resource_name", "Give it a name"),
    "pgadmin.mask": ({"login": "a@example.com", "password": "*******"}, "password", "Write the real value"),
    "redis.type": (REDIS | {"cluster_configuration": {"cpu": "many"}}, "cluster_configuration", "a number is required"),
}


@pytest.mark.real_cli
def test_each_bad_value_gets_one_error(terraform, cloud, config):
    config.instance("redis.good", REDIS)
    for address, (attributes, *_) in BAD.items():
        config.instance(address, attributes)

    errors = terraform.apply(ok=False).errors

    assert len(errors) == len(BAD), "\n\n".join(map(str, errors))
    for address, (_, path, remedy) in BAD.items():
        (error,) = [
            each
            for each in errors
            if each.address == f"nubes_{address}" or (address == "redis.type" and not each.address)
        ]
        assert path in error
        assert remedy in error
        # Only Terraform 1.15 points at the line of a nested attribute.
        assert "_configuration" in path or path.partition("[")[0] in error.code
    assert cloud.control.requests() == []


def test_what_only_a_create_needs_is_an_error_at_plan_or_before_the_first_write(terraform, cloud, config):
    config.instance("s3bucket.orphan", bucket_name="orphan")
    config.instance("vc_vdc.nameless", VDC, storage_config='[{"size": 5}]')
    errors = terraform.apply(ok=False).errors
    assert about(errors, "orphan", "s3_user_uid: a create needs it. Set it.")
    assert about(errors, "nameless", "storage_config[0].name: every entry needs this key")

    # With the flag there may be no create, and only apply can tell.
    config.set("s3bucket.orphan", adopt_existing_on_create=True)
    config.set("vc_vdc.nameless", storage_config=config.later("storage", "not JSON"))
    errors = terraform.apply(ok=False).errors
    assert about(errors, "orphan", "s3_user_uid: a create needs it. Set it.")
    assert about(errors, "nameless", "storage_config: it is not valid JSON")
    assert writes(cloud) == []


@pytest.mark.parametrize(
    ("block", "environment", "words"),
    [
        ("", {"NUBES_API_TOKEN": ""}, ["api_token", "set NUBES_API_TOKEN"]),
        ('api_token_file = "absent.txt"', {}, ["api_token_file", "absent.txt", "Point it at"]),
        ('api_endpoint = "127.0.0.1/api"', {}, ["api_endpoint", "base URL"]),
        ('operation_timeout = "60"', {}, ["operation_timeout", '"1h30m"']),
        ("", {"NUBES_POLL_INTERVAL": "soon"}, ["poll_interval", '"1h30m"']),
        ('preflight = "loud"', {}, ["preflight", "warn, strict, off"]),
    ],
)
def test_a_bad_provider_setting_gets_one_error(terraform, cloud, config, block, environment, words):
    terraform.write(f'provider "nubes" {{\n  {block}\n}}\n', "provider.tf")
    config.instance("redis.one", REDIS)
    config.instance("redis.two", REDIS)

    error = terraform.apply(ok=False, env=environment).error

    assert all(each in error for each in words), error
    assert cloud.control.requests() == []


@pytest.mark.real_cli
def test_an_unreachable_endpoint_is_one_error_and_loses_nothing(terraform, cloud, config):
    config.instance("redis.cache", REDIS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = {"NUBES_API_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}/api/v1/svc"}

        at_create = terraform.apply(ok=False, env=nowhere).error
        assert terraform.state() == {}
        terraform.apply()
        at_refresh = terraform.apply(ok=False, env=nowhere).error

    for error in (at_create, at_refresh):
        assert "api_endpoint" in error
        assert "127.0.0.1" in error
    assert list(terraform.state()) == ["nubes_redis.cache"]
    assert jobs(cloud) == {"cache": ["create"]}
