import pytest

from nubes.api.models import Instance
from nubes.engine.plan import modifiers


def parent(**params):
    return Instance(instance_uid="0a1b2c3d-0000-4000-8000-000000000001", state={"params": params})


def addresses(**counts):
    return {"vIPConfigure": [{"name": name, "count": count} for name, count in counts.items()]}


@pytest.fixture
def allocation(resource_types):
    return resource_types["vc_org_ip_allocation"]


@pytest.mark.parametrize(
    ("remote", "managed", "seen"),
    [
        (addresses(a="1", b="2"), addresses(b=5), addresses(b=2)),
        (addresses(a="1"), addresses(b=5), addresses(b=0)),
        (addresses(a="1", b="2"), {}, addresses(a=1, b=2)),
        ({"vIPConfigure": [{}]}, addresses(a=1), addresses(a=0)),
        ({"VIPCONFIGURE": '[{"count": "1", "name": "a"}]'}, addresses(a=1), addresses(a=1)),
    ],
)
def test_a_keyed_list_is_seen_by_its_managed_names_and_a_missing_one_as_undone(allocation, remote, managed, seen):
    assert modifiers.view(allocation, parent(**remote), managed) == seen


def test_a_field_that_was_never_set_reads_as_its_inverse(resource_types):
    assert modifiers.view(resource_types["vc_nsxt_snat"], parent(needEnableAVI="true"), {}) == {
        "ipSpaceName": "no-needed"
    }
    assert modifiers.view(resource_types["s3_quota"], parent(), {}) == {}


@pytest.mark.parametrize(
    ("name", "values", "undone"),
    [
        ("vc_org_ip_allocation", addresses(a=3, b=1), addresses(a=0, b=0)),
        ("vc_nsxt_snat", {"ipSpaceName": "internet"}, {"ipSpaceName": "no-needed"}),
        ("vc_nsxt_network", {"needEnableAVI": True, "virtualServicesCount": 3}, {"needEnableAVI": False}),
        ("s3_quota", {"maxBucketsPerUser": 3}, {}),
    ],
)
def test_the_inverse_of_each_modifier(resource_types, name, values, undone):
    assert modifiers.inverse(resource_types[name], values) == undone
    assert resource_types[name].definition.idempotency == "check_before_run"


def test_a_dropped_entry_is_undone_unless_another_modifier_has_set_it(allocation):
    claimed = modifiers.claims(allocation, addresses(c=9))

    dropped = modifiers.dropped_entries(allocation, addresses(a=2), addresses(a=1, b=1, c=1))
    sent = modifiers.with_dropped_undone(allocation, addresses(a=2), modifiers.unclaimed(allocation, dropped, claimed))

    assert sent == addresses(a=2, b=0)


def test_an_inverse_spares_what_has_been_claimed_and_nothing_else(resource_types, allocation):
    claimed = modifiers.claims(allocation, addresses(a=1))
    claimed |= modifiers.claims(resource_types["vc_nsxt_snat"], {"ipSpaceName": "internet"})

    assert modifiers.unclaimed(allocation, addresses(a=0, b=0), claimed) == addresses(b=0)
    assert modifiers.unclaimed(allocation, addresses(a=0), claimed) == {}
    assert modifiers.unclaimed(resource_types["vc_nsxt_snat"], {"ipSpaceName": "no-needed"}, claimed) == {}
    assert modifiers.unclaimed(resource_types["vc_nsxt_network"], {"needEnableAVI": False}, claimed) == {
        "needEnableAVI": False
    }
