"""Lists, free maps and DNS records: what shows as drift, and what a modify keeps."""

import json

from nubes.emulator.sample import seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import NODEJS, POSTGRES, VDC, VM
from tests.support.outcome import about, jobs, sent, writes

UID = "0a1b2c3d-0000-4000-8000-00000000000a"
SSD, SATA = {"name": "SSD", "size": 500}, {"name": "SATA", "size": 100}
FILES = "clickhouseFilesConfiguration"
CLICKHOUSE = {
    "access_configuration": {"master_ip_space": "no-needed"},
    "backup_configuration": {"s3_uid": "my-s3"},
}


def record(name, value, kind=None, ttl=None):
    fields = {"recordName": name, "recordInput": value, "recordType": kind, "recordTTL": ttl}
    return {code: value for code, value in fields.items() if value is not None}


def cluster(cloud, *groups):
    stand = seed_stand(cloud.control, "my-stand", cluster=False)
    return {
        "startup_configuration": {"vdc_uid": stand["vdc"], "nsxt_uid": stand["edge"]},
        "control_plane_configuration": {"sizing_policy": "example-4cpu-8gb"},
        "worker_configuration": workers(*groups),
    }


def workers(*groups):
    return json.dumps([{"sizingPolicy": "example-4cpu-8gb"} | group for group in groups])


def test_an_entry_takes_nothing_from_its_neighbour_and_keeps_what_the_platform_added(terraform, cloud, config):
    cloud.control.add_param("vc_vdc", "storageConfig.iops", type="integer > 0", default="100")
    records = [record("note", "hi", "TXT", 60), record("www", "192.0.2.1"), record("old", "www.example.com", "CNAME")]
    config.instance("zones_v2.zone", zone_name="example.com", records=json.dumps(records))
    config.instance("vc_vdc.resized", VDC, storage_config=json.dumps([SSD, SATA]))
    config.instance("vc_vdc.untouched", VDC)
    terraform.apply()
    cloud.control.change("resized", {"storageConfig": [SSD | {"iops": 900}, SATA | {"iops": 300}]})
    cloud.control.change("untouched", {"storageConfig": [SSD | {"iops": 700}]})

    config.set("zones_v2.zone", records=json.dumps([record("new", "192.0.2.2"), *records]))
    config.set("vc_vdc.resized", storage_config=json.dumps([{"name": "SATA"}, SSD | {"size": 600}]))
    config.set("vc_vdc.untouched", cpu_allocated=11)
    terraform.apply()

    def params(name):
        return cloud.control.instance(name).params

    assert params("zone")["records"] == [
        record("new", "192.0.2.2", "A", 3600),
        record("note", "hi", "TXT", 60),
        record("www", "192.0.2.1", "A", 3600),
        record("old", "www.example.com", "CNAME", 3600),
    ]
    assert params("resized")["storageConfig"] == [SATA | {"iops": 300}, SSD | {"size": 600, "iops": 900}]
    assert [int(entry["iops"]) for entry in params("untouched")["storageConfig"]] == [700]


def test_a_file_added_beside_a_masked_one_is_drift(terraform, cloud, config):
    ours, theirs = {"path": "a.xml", "xmlConfig": "<a/>"}, {"path": "b.xml", "xmlConfig": "<b/>"}
    config.instance("clickhouse.db", CLICKHOUSE, clickhouse_files_configuration=json.dumps([ours]))
    terraform.apply()
    cloud.control.change("db", {FILES: [theirs, ours]})

    change = terraform.plan_json()["resource_changes"][0]["change"]
    assert change["actions"] == ["update"]
    assert json.loads(change["before"]["clickhouse_files_configuration"]) == [{"path": "b.xml"}, ours]

    # Named without its text, the file could only be overwritten with the default.
    config.set("clickhouse.db", clickhouse_files_configuration=json.dumps([ours, {"path": "b.xml"}]))
    assert about(terraform.apply(ok=False).errors, "db", "xmlConfig")
    assert cloud.control.instance("db").params[FILES] == [theirs, ours]

    config.set("clickhouse.db", clickhouse_files_configuration=json.dumps([ours]))
    terraform.apply()
    assert cloud.control.instance("db").params[FILES] == [ours]


def test_a_saved_plan_changes_only_the_entries_and_keys_that_it_showed(terraform, cloud, config):
    config.instance("vc_vdc.vdc", VDC, storage_config=json.dumps([SSD, SATA]))
    config.instance("nodejs.app", NODEJS, json_env='{"A": "1", "B": "1", "GONE": "1"}')
    terraform.apply()
    config.set("vc_vdc.vdc", storage_config=json.dumps([SSD | {"size": 600}, SATA]))
    config.set("nodejs.app", json_env='{"A": "2", "B": "1"}')
    terraform.plan("-out=tfplan")
    theirs = [SATA | {"size": 200}, {"name": "NVME", "size": 50}]
    cloud.control.change("vdc", {"storageConfig": [SSD, *theirs]})
    cloud.control.change("app", {"jsonEnv": {"A": "1", "B": "theirs", "GONE": "1", "C": "theirs"}})

    terraform.run("apply", "-json", "tfplan")

    assert cloud.control.instance("vdc").params["storageConfig"] == [SSD | {"size": 600}, *theirs]
    assert cloud.control.instance("app").params["jsonEnv"] == {"A": "2", "B": "theirs", "C": "theirs"}
    assert terraform.plan().changes == {"nubes_vc_vdc.vdc": "update", "nubes_nodejs.app": "update"}


def test_free_maps_and_passwords_compare_and_travel_exactly(terraform, cloud, config):
    edits = {
        "newline": ({"KEY": "line\n"}, {"KEY": "line"}),
        "uuid": ({"KEY": UID}, {"KEY": UID.upper()}),
        "blank": ({"KEY": ""}, {"KEY": " "}),
        "absent": ({"KEY": None}, {"KEY": ""}),
    }
    for name, (before, _) in edits.items():
        config.instance(f"nodejs.{name}", NODEJS, json_env=json.dumps(before))
    config.instance("mariadb.db", CLICKHOUSE)
    config.set(
        "mariadb_user.app", mariadb_id=Expression("nubes_mariadb.db.id"), username="app", password="a-password\n"
    )
    terraform.apply()
    assert sent(cloud, "db", "create_user")["password"] == "a-password\n"
    cloud.control.clear_logs()

    for name, (_, after) in edits.items():
        config.set(f"nodejs.{name}", json_env=json.dumps(after))
    config.set("mariadb_user.app", password="a-password")
    terraform.apply()

    for name, (_, after) in edits.items():
        assert cloud.control.instance(name).params["jsonEnv"] == after
    assert sent(cloud, "db", "create_user")["password"] == "a-password"


def test_dns_records_compare_as_a_name_server_would(terraform, cloud, config):
    written = [
        record("@", "10 Mail.example.com", "MX"),
        record("WWW", "2001:DB8:0:0::1", "AAAA"),
        record("note", "v=spf1 -all", "TXT"),
    ]
    config.instance("zones_v2.whole", zone_name="example.com", records=json.dumps(written))
    config.instance("zones_v2.parts", zone_name="example.org")
    apex = {"record_name": "@", "record_type": "TXT", "record_input": '[{"record": "a"}, {"record": "b"}]'}
    config.set("zones_v2_record.apex", zones_v2_id=Expression("nubes_zones_v2.parts.id"), **apex)
    alias = {"record_name": "Shop", "record_type": "CNAME", "record_input": "Host.example.net"}
    config.instance("dnsrecord.alias", zone_uid=Expression("nubes_zones_v2.parts.id"), **alias)
    terraform.apply()

    served = [
        record("example.com.", "10 mail.example.com.", "MX", 3600),
        record("www.example.com.", "2001:db8::1", "AAAA", 3600),
        record("note.example.com.", '"v=spf1 -all"', "TXT", 3600),
    ]
    cloud.control.change("whole", {"records": served})
    cloud.control.change("parts", {"records": [record("example.org.", text, "TXT", 3600) for text in ('"b"', '"a"')]})
    cloud.control.change("alias", {"recordName": "shop", "recordInput": "host.example.net."})
    cloud.control.clear_logs()
    terraform.assert_no_changes()
    assert writes(cloud) == []

    cloud.control.change("whole", {"records": [*served[:2], served[2] | {"recordInput": '"V=SPF1 -all"'}]})
    assert terraform.plan().changes == {"nubes_zones_v2.whole": "update"}


def test_an_autoscaled_count_is_no_drift_and_a_nameless_group_keeps_its_name(terraform, cloud, config):
    elastic = {"groupName": "elastic", "count": 2, "autoscale": True, "autoscaleMax": 6}
    config.instance("k8s_sthutrval_cluster.k8s", cluster(cloud, elastic, {"count": 1}))
    terraform.apply()
    scaled, nameless = cloud.control.instance("k8s").params["workerConfiguration"]
    assert sent(cloud, "k8s", "create")["workerConfiguration"][1]["groupName"].startswith("workers-")
    cloud.control.change("k8s", {"workerConfiguration": [scaled | {"count": 5}, nameless]})
    terraform.assert_no_changes()

    config.set("k8s_sthutrval_cluster.k8s", worker_configuration=workers({"count": 2}, elastic | {"autoscaleMax": 7}))
    terraform.apply()

    assert cloud.control.instance("k8s").params["workerConfiguration"] == [
        nameless | {"count": 2},
        scaled | {"count": 5, "autoscaleMax": 7},
    ]
    config.set("k8s_sthutrval_cluster.k8s", worker_configuration=workers({"count": 3}, {"count": 4}, elastic))
    assert about(terraform.plan(ok=False).errors, "k8s", "groupName")


def test_a_create_sends_what_the_working_clients_send(terraform, cloud, config):
    cloud.control.seed("vapp", "my-vapp")
    kafka = cloud.control.seed("kafka", "my-kafka")
    config.instance("vc_vm_v3.vm", VM, access_ip_list="[]")
    config.instance("vc_vdc.vdc", VDC)
    config.instance("postgres.db", POSTGRES)
    config.instance("zones_v2.zone", zone_name="example.com")
    config.set("kafka_user.app", kafka_id=kafka, username="app", name_topic="*", operations='["Create", "Read"]')

    terraform.apply()

    def texts(name):
        return cloud.control.jobs(name)[0].texts

    assert texts("zone")["zoneMastersForSlave"] == ""
    assert (texts("vm")["cloudInit"], texts("vm")["accessIpList"]) == ("", '["0.0.0.0/0"]')
    assert "vmDisk" not in texts("vm")
    assert json.loads(texts("db")["mtlsConfiguration"])["certCA"] == ""
    assert texts("my-kafka")["operations"] == "Create,Read"
    assert "" not in texts("my-kafka").values()
    assert jobs(cloud) == {name: ["create"] for name in ("vm", "vdc", "db", "zone")} | {"my-kafka": ["create_user"]}
