"""Recoveries that take two faults, or a change of the configuration between runs."""

import pytest

from tests.faults.flows import CACHE, FLOWS
from tests.support.standin import StandIn

RUN = "/instanceOperations/*/run"


def arranged(flow, **switches):
    terraform = StandIn({"operation_timeout": "1m"}, switches=switches)
    FLOWS[flow].arrange(terraform)
    terraform.cloud.clear_logs()
    return terraform, terraform.cloud


def operations(cloud):
    return [job.operation for job in cloud.jobs() if not job.foreign]


def time_out(terraform):
    terraform.cloud.next_job("hold")
    assert "timed out" in terraform.apply()


def leave_an_operation_unrun(terraform):
    terraform.cloud.add_fault("status", status=403, path=RUN)
    assert not terraform.apply().ok


@pytest.mark.parametrize("param_twice", ["replaces", "ignored", "refused"])
def test_a_leftover_operation_that_the_platform_hands_back_gets_the_new_values(param_twice):
    terraform, cloud = arranged("modify", second_draft="conflict", param_twice=param_twice)
    leave_an_operation_unrun(terraform)
    terraform.config[CACHE]["cluster_configuration"] = {"cpu": 1100}
    assert terraform.apply().ok
    assert [job.params["clusterConfiguration"]["cpu"] for job in cloud.jobs()] == [1100]


def test_a_leftover_whose_values_cannot_be_replaced_is_not_run():
    terraform, cloud = arranged("modify", second_draft="conflict", param_twice="ignored")
    leave_an_operation_unrun(terraform)
    terraform.config[CACHE]["cluster_configuration"] = {"cpu": 1100}
    cloud.add_fault("status", status=405, method="PUT")
    assert "Run or discard that operation" in terraform.apply()
    assert not cloud.jobs()


def test_a_leftover_that_sets_more_than_was_asked_is_not_run():
    terraform, cloud = arranged("adopt_and_resume", second_draft="conflict")
    cloud.change("files", status="running")
    files = terraform.config["nubes_s3.files"]
    files["max_size_gb_per_user"] = 5
    leave_an_operation_unrun(terraform)
    del files["max_size_gb_per_user"]
    assert "it sets maxSizeGbPerUser" in terraform.apply()
    assert not cloud.jobs()


@pytest.mark.parametrize("second_draft", ["new", "conflict"])
def test_a_job_that_comes_and_goes_before_the_second_try_of_run_is_not_undone(second_draft):
    terraform, cloud = arranged("modify", second_draft=second_draft)
    cloud.add_fault("rate_limit", retry_after=5, path=RUN)
    cloud.add_fault("foreign_job", path=RUN, params={"clusterConfiguration": {"memory": 4096}})
    assert terraform.apply().ok
    live = cloud.instance("cache").params["clusterConfiguration"]
    assert (live["cpu"], live["memory"]) == (900, 4096)


def test_a_gateways_404_for_the_earlier_job_does_not_run_it_again():
    terraform, cloud = arranged("trigger")
    time_out(terraform)
    cloud.finish_jobs()
    cloud.add_fault("status", status=404, method="GET", path=f"/instanceOperations/{cloud.jobs()[0].uid}", times=None)
    assert not terraform.apply().ok
    cloud.clear_faults()
    assert terraform.apply().ok
    assert operations(cloud) == ["reconcile"]


@pytest.mark.parametrize(("draft_delete", "words"), [("erases", "has been removed"), ("refused", "Remove it in the")])
def test_a_create_that_fails_after_the_timeout_is_reported_by_the_next_apply(draft_delete, words):
    terraform, cloud = arranged("create", draft_delete=draft_delete)
    time_out(terraform)
    cloud.finish_jobs(error_log="no room")
    run = terraform.apply()
    assert "no room" in run
    assert words in run
    assert terraform.apply().ok == (draft_delete == "erases")


def test_an_unfinished_create_is_taken_up_without_a_refresh():
    terraform, cloud = arranged("create")
    time_out(terraform)
    cloud.finish_jobs()
    assert terraform.apply(refresh=False).ok
    assert operations(cloud) == ["create"]


def test_an_unfinished_create_gets_what_has_been_edited_since():
    terraform, cloud = arranged("create")
    time_out(terraform)
    cloud.finish_jobs()
    terraform.config[CACHE]["cluster_configuration"] = {"cpu": 1100}
    assert terraform.apply().ok
    assert cloud.instance("cache").params["clusterConfiguration"]["cpu"] == 1100


def test_an_unfinished_create_can_be_destroyed():
    terraform, cloud = arranged("create")
    time_out(terraform)
    cloud.finish_jobs()
    assert terraform.destroy().ok
    assert operations(cloud) == ["create", "suspend"]


def test_a_stale_status_text_does_not_pass_a_live_instance_off_as_a_draft():
    terraform, cloud = arranged("create", status_text="lagging")
    cloud.next_job("hold")
    cloud.add_fault("callback", path=RUN, when="after", callback=terraform.kill)
    terraform.apply()
    cloud.finish_jobs()
    assert "resource already exists" in terraform.apply()


def test_a_hidden_value_is_sent_once_although_the_wait_for_it_timed_out():
    terraform, cloud = arranged("create_then_modify")
    assert terraform.apply().ok
    cloud.clear_logs()
    terraform.config["nubes_vc_nsxt.edge"]["qos_profile"] = "QoS-1Gbit"
    time_out(terraform)
    cloud.finish_jobs()
    assert terraform.apply().ok
    assert operations(cloud) == ["modify"]


@pytest.mark.parametrize("envelope", ["value", "string", "text"])
def test_a_jobs_log_loses_a_secret_that_only_the_parents_vault_holds(envelope):
    terraform, cloud = arranged("subresource", vault_envelope=envelope)
    cloud.add_subresource("db", "user", {"username": "other", "role": "ddl_user"})
    cloud.next_job("fail", "cannot log in with " + cloud.instance("db").vault["users"]["other"]["password"])
    assert "cannot log in with *******" in terraform.apply()


def test_an_operation_opened_during_another_job_does_not_keep_us_waiting_for_ever():
    terraform, cloud = arranged("subresource", draft_operations="busy")
    cloud.add_fault("foreign_job", method="POST", path="/instanceOperations")
    run = terraform.apply()
    assert run.ok, run
    assert operations(cloud) == ["create_user"]
