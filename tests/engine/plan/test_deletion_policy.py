import itertools

import pytest

from nubes.catalog.resource_types import InstanceType
from nubes.engine.plan.deletion_policy import APPLY_FIRST, deletion_policy_of, destroy_result, destroy_warning

FLAGS = list(itertools.product([None, False, True], repeat=2))


def policy(resource_type, keep=None, suspend=None):
    return deletion_policy_of(resource_type, {"keep_on_destroy": keep, "suspend_on_destroy": suspend})


@pytest.mark.parametrize(
    ("keep", "suspend", "with_suspend", "with_broken_suspend"),
    [
        (None, None, "suspend", "keep"),
        (None, True, "suspend", "keep"),
        (None, False, "keep", "keep"),
        (False, None, "suspend", "keep"),
        (False, True, "suspend", "keep"),
        (False, False, "delete", "delete"),
        (True, None, "keep", "keep"),
        (True, True, "keep", "keep"),
        (True, False, "keep", "keep"),
    ],
)
def test_the_destroy_table(resource_types, keep, suspend, with_suspend, with_broken_suspend):
    assert policy(resource_types["postgres"], keep, suspend).action == with_suspend
    assert policy(resource_types["rabbitmq"], keep, suspend).action == with_broken_suspend


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("vc_nsxt", "delete"),
        ("vc_mgmt_sthutrval_cluster", "keep"),
        ("postgres_database", "delete"),
        ("postgres_backup", "keep"),
        ("vc_nsxt_snat", "delete"),
        ("s3_quota", "keep"),
    ],
)
def test_without_suspend_one_flag_decides(resource_types, name, action):
    assert [policy(resource_types[name], keep).action for keep in (None, False, True)] == [action, action, "keep"]


def test_no_service_that_can_be_frozen_is_deleted_unless_both_flags_are_false(resource_types):
    freezable = [
        resource_type
        for resource_type in resource_types.values()
        if isinstance(resource_type, InstanceType) and resource_type.offers("suspend")
    ]

    assert {
        flags for resource_type in freezable for flags in FLAGS if policy(resource_type, *flags).action == "delete"
    } == {(False, False)}


def test_advice_to_write_a_flag_says_to_apply_it_first(resource_types):
    policies = [
        (resource_type, policy(resource_type, *flags)) for resource_type in resource_types.values() for flags in FLAGS
    ]
    notes = [note for pair in policies for note in (destroy_warning(*pair), destroy_result(*pair)) if note]
    advice = [note.detail for note in notes if "set keep_on_destroy" in note.detail or "write " in note.detail]

    assert advice
    assert all(str(APPLY_FIRST) in detail for detail in advice)


@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("vc_vdc", (), "billed: its virtual machines, which keep running"),
        ("vc_vdc", (False, False), "only 14 days after the suspend"),
        ("vc_nsxt", (True,), "goes on being billed"),
        ("vc_org_ip_allocation", (True,), "goes on being billed"),
        ("s3bucket", (), "its data will be lost"),
        ("vc_nsxt_network", (), "resets need_enable_avi"),
    ],
)
def test_the_destroy_warning_says_what_it_costs(resource_types, name, flags, words):
    note = destroy_warning(resource_types[name], policy(resource_types[name], *flags))

    assert words in f"{note.summary} {note.detail}"
