import pytest

from nubes.api.models import Instance, InstanceSummary
from nubes.engine.plan.adoption import decide

UID, OTHER = (f"0a1b2c3d-0000-4000-8000-00000000000{n}" for n in (1, 2))
LIVE = {"organizationUid": OTHER.upper(), "providerVdc": "pool", "cpuAllocated": "80", "suffixName": "abc"}


def namesake(text, uid=UID, params=LIVE, **flags):
    return Instance(instance_uid=uid, explained_status=text, state={"params": params}, **flags)


@pytest.mark.parametrize(
    ("namesakes", "without_flag", "with_flag", "status"),
    [
        ([], "create", "create", None),
        ([namesake("deleted")], "create", "create", "deleted"),
        ([namesake("running", is_deleted=True)], "create", "create", "deleted"),
        ([namesake("running")], "error", "adopt", "running"),
        ([namesake("deleted", OTHER), namesake("Running ")], "error", "adopt", "running"),
        ([namesake("suspended")], "error", "resume", "suspended"),
        ([namesake("not created")], "error", "error", "not created"),
        ([namesake("running", is_created=False)], "error", "error", "not created"),
        ([namesake("not created", operation_is_in_progress=True)], "error", "error", "creating"),
        ([namesake("running", operation_is_pending=True)], "error", "error", "pending"),
        ([namesake("suspended", operation_is_in_progress=True)], "error", "error", "pending"),
        ([namesake("creation failed")], "error", "error", "failed"),
        ([namesake("migrating")], "error", "error", "unknown"),
        ([namesake("running"), namesake("suspended", OTHER)], "error", "error", "suspended"),
        ([namesake("running"), namesake("not created", OTHER)], "error", "error", "not created"),
    ],
)
def test_the_create_table(resource_types, namesakes, without_flag, with_flag, status):
    decisions = [decide(resource_types["vc_vdc"], "prod", namesakes, adopt=adopt) for adopt in (False, True)]

    assert [decision.verdict for decision in decisions] == [without_flag, with_flag]
    for decision in decisions:
        assert decision.is_silent == (status is None)
        assert decision.is_silent or f"  status: {status}" in decision.message.detail.splitlines()


@pytest.mark.parametrize(
    ("desired", "running", "suspended"),
    [
        ({"organizationUid": OTHER, "providerVdc": " pool", "cpuAllocated": 80}, "adopt", "resume"),
        ({"cpuAllocated": 81}, "adopt", "error"),
        ({"providerVdc": "other"}, "error", "error"),
        ({"organizationUid": UID}, "error", "error"),
        ({"suffixName": "xyz"}, "error", "error"),
        ({"networkProvider": "the platform does not show it"}, "adopt", "resume"),
    ],
)
def test_what_must_match(resource_types, desired, running, suspended):
    for status, verdict in (("running", running), ("suspended", suspended)):
        assert (
            decide(resource_types["vc_vdc"], "prod", [namesake(status)], adopt=True, desired=desired).verdict == verdict
        )


def test_optional_and_masked_values_do_not_stop_a_resume(resource_types):
    vm = namesake("suspended", params={"vmDisk": 20, "cloudInit": "*******"})

    decision = decide(
        resource_types["vc_vm_v3"], "vm", [vm], adopt=True, desired={"vmDisk": 30, "cloudInit": "runcmd: []"}
    )

    assert decision.verdict == "resume"


def test_a_mismatch_does_not_show_a_secret(resource_types):
    vm = namesake("running", params={"cloudInit": "their-secret"})

    message = decide(
        resource_types["vc_vm_v3"], "vm", [vm], adopt=True, desired={"cloudInit": "our-secret"}
    ).message.detail

    assert "cloud_init: (sensitive) in the configuration, (sensitive) in the cloud" in message


def test_an_instance_that_is_to_stay_suspended_is_only_adopted(resource_types):
    assert decide(resource_types["vc_vdc"], "prod", [namesake("suspended")], adopt=True, wake=False).verdict == "adopt"


def test_the_message_ends_with_one_fact_on_each_line(resource_types):
    holder = namesake("Running\n  decision: create", UID.upper(), operation_is_pending=True)

    message = decide(resource_types["vc_vdc"], "prod\n  status: deleted", [holder], adopt=False).message.detail

    assert message.rpartition("\n\n")[2].splitlines() == [
        "  decision: error",
        "  reason: an instance with this name is busy",
        "  adopt_existing_on_create: false",
        "  resource_name: prod status: deleted",
        "  service_id: 21",
        f"  instance_uid: {UID}",
        "  status: pending",
        "  status_raw: Running decision: create",
        "  operation_pending: true",
        "  operation_in_progress: false",
    ]


def test_a_row_of_the_listing_does_not_claim_to_know_the_busy_flags(resource_types):
    row = InstanceSummary(instance_uid=UID, explained_status="running")

    assert "operation_pending: unknown" in decide(resource_types["vc_vdc"], "prod", [row], adopt=False).message.detail
