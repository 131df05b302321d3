"""`allow_replace` turns the error about a create-only value into an ordinary replacement."""

import pytest

from nubes.hcl.writing import Expression
from tests.support.outcome import about, changes, jobs, writes


def record(config, label, **attributes):
    base = {"zone_uid": "zone", "record_type": "A", "record_name": label, "record_input": "192.0.2.1"}
    config.instance(f"dnsrecord.{label}", base, record_ttl=300, **attributes)


@pytest.mark.on("terraform-1.15")
def test_a_create_only_value_or_a_name_replaces_the_instance(terraform, cloud, config):
    cloud.control.seed("zones_v2", "zone", {"zoneName": "example.com"})
    record(config, "www")
    record(config, "kept", keep_on_destroy=True)
    config.instance("s3bucket.files", s3_user_uid="my-s3", bucket_name="files", allow_replace=True)
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("dnsrecord.www", record_ttl=60)
    config.set("dnsrecord.kept", record_ttl=60, allow_replace=True)
    errors = terraform.plan(ok=False).errors
    assert "allow_replace = true" in about(errors, "www", "record_ttl cannot change")
    assert "keep_on_destroy" in about(errors, "kept", "cannot have the same name")

    config.set("dnsrecord.www", allow_replace=True)
    config.set("dnsrecord.kept", record_ttl=300)
    config.set("s3bucket.files", resource_name="documents")
    plan = terraform.plan("-out=tfplan")
    assert changes(plan) == {"dnsrecord.www": "replace", "dnsrecord.kept": "update", "s3bucket.files": "replace"}
    assert about(plan.warnings, "www", "may hold its name")
    assert "data" in about(plan.warnings, "files", "will be deleted")
    assert len([each for each in plan.warnings if "may hold its name" in each]) == 1

    terraform.apply("tfplan")
    assert jobs(cloud) == {"www": ["delete", "create"], "files": ["delete"], "documents": ["create"]}
    assert cloud.control.instance(terraform.resource("nubes_dnsrecord.www")["id"]).params["recordTTL"] == 60


@pytest.mark.real_cli
def test_an_unknown_value_deletes_nothing_and_children_follow_a_replaced_parent(terraform, cloud, config):
    config.instance("zones_v2.zone", zone_name="example.com", allow_replace=True)
    parent = Expression("nubes_zones_v2.zone.id")
    config.set("zones_v2_record.www", zones_v2_id=parent, record_name="www", record_input='[{"record": "192.0.2.1"}]')
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("zones_v2.zone", zone_name=config.later("domain", "example.org"))
    failed = terraform.apply(ok=False)
    assert changes(failed)["zones_v2.zone"] == "update"
    assert about(failed.warnings, "zone", "does not replace the instance")
    assert writes(cloud) == []

    applied = terraform.apply()
    assert changes(applied) == {"zones_v2.zone": "replace", "zones_v2_record.www": "replace"}
    assert jobs(cloud) == {"zone": ["delete_record", "delete", "create", "create_record"]}


@pytest.mark.real_cli
@pytest.mark.also_opentofu
def test_an_instance_that_allows_it_follows_the_replaced_instance_that_it_refers_to(terraform, cloud, config):
    config.instance("zones_v2.zone", zone_name="example.com", allow_replace=True)
    record(config, "www", zone_uid=Expression("nubes_zones_v2.zone.id"))
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("zones_v2.zone", zone_name="example.org")
    assert changes(terraform.plan()) == {"zones_v2.zone": "replace", "dnsrecord.www": "update"}

    config.set("dnsrecord.www", allow_replace=True)
    applied = terraform.apply()
    assert changes(applied) == {"zones_v2.zone": "replace", "dnsrecord.www": "replace"}
    assert about(applied.warnings, "www", "will be deleted")
    assert jobs(cloud) == {"www": ["delete", "create"], "zone": ["delete", "create"]}

    config.set("dnsrecord.www", zone_uid=config.later("zone", Expression("nubes_zones_v2.zone.id")))
    assert changes(terraform.apply())["dnsrecord.www"] == "update"
    assert jobs(cloud) == {}


def test_a_replacement_that_cannot_be_created_deletes_nothing_though_it_may_adopt(terraform, cloud, config):
    cloud.control.seed("zones_v2", "zone", {"zoneName": "example.com"})
    record(config, "www", allow_replace=True, adopt_existing_on_create=True)
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("dnsrecord.www", record_type="AAAA")

    assert "is not valid" in terraform.apply(ok=False).error
    assert writes(cloud) == []
