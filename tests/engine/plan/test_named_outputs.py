"""Named outputs, from each shape in which the platform has been seen or documented to report them."""

import pytest

from nubes.api.models import Instance
from nubes.catalog.catalog import load_catalog
from nubes.engine.plan.named_outputs import named_values
from nubes.engine.plan.outputs import outputs_of

CATALOG = load_catalog([])
BOOTSTRAP = {"bootstrap": {"fqdn": "k.example", "port": 9093}}


def present(name, out, secrets=None):
    service = CATALOG.find_service(name)
    instance = Instance(instance_uid="1", state={"params": {"resourceRealm": "k8s-4"}, "out": out})
    values = named_values(service.named_outputs, outputs_of(service, instance, secrets or {})["state_out_flat"])
    assert list(values) == [output.name for output in service.named_outputs]
    return {name: value for name, value in values.items() if value is not None}


@pytest.mark.parametrize(
    ("service", "out", "expected"),
    [
        ("postgres", {}, {}),
        ("postgres", {"internalMaster": "w", "internalSlave": "r"}, {"host": "w", "read_host": "r"}),
        ("postgres", {"INTERNALMASTER": " w\n", "externalMaster": ""}, {"host": "w"}),
        ("postgres", {"internalMaster": "first", "internalConnect": {"master": "second"}}, {"host": "first"}),
        ("postgres", {"internalMaster": None, "internalConnect": {"master": "w.svc."}}, {"host": "w.svc.k8s-4"}),
        ("postgres", {"internalConnect": {"master": {"master": {"master": "w"}}}}, {"host": "w"}),
        ("postgres", {"externalConnect": {"master": {"fqdn": "", "ip": "192.0.2.1"}}}, {"external_host": "192.0.2.1"}),
        ("mariadb", {"internalConnect": {"master": {"dns": "m", "port": "3306"}}}, {"host": "m", "port": 3306}),
        ("mariadb", {"internalConnect": {"master": {"port": "none"}}}, {}),
        ("rabbitmq", {"inernalConnect": {"master": "q"}}, {"host": "q"}),
        (
            "kafka",
            {"internalConnect": {}, "externalConnect": BOOTSTRAP},
            {"bootstrap_servers": "k.example:9093", "external_host": "k.example", "port": 9093},
        ),
        ("kafka", {"internalConnect": {"bootstrap": {"fqdn": "k"}}}, {"host": "k"}),
        ("zones_v2", {"dnsServers": ["b", "", "a"]}, {"name_servers": ["b", "a"]}),
        ("zones_v2", {"dnsServers": []}, {}),
    ],
)
def test_the_first_path_that_is_present_gives_the_value(service, out, expected):
    assert present(service, out) == expected


def test_a_value_that_holds_a_secret_is_null():
    assert present("mongodb", {"internalConnect": "mongodb://app:hunter-22@db.example"}) == {}
    assert present("nodejs", {"connectionUrl": "https://app.example/?token=hunter-22"}) == {}
    assert present("redis", {"internalConnect": {"master": "db,hunter-22-x"}}, {"adminPass": "hunter-22-x"}) == {}
