"""The judge accepts a faithful apply, and names each way to depart from a plan."""

import copy

import pytest

from nubes.emulator.core import Emulator
from tests.e2e.generated.evidence import UNKNOWN, Entry, Evidence
from tests.e2e.generated.judge import RULES, judge
from tests.support import Diagnostic

CACHE, SERVER, EDGE, ZONE, MACHINE, APP, SITE = (f"00000000-0000-4000-8000-00000000000{n}" for n in range(1, 8))
SPF = {"recordName": "spf", "recordType": "TXT", "recordInput": "text", "recordTTL": 60}
STATE = {
    "nubes_redis.cache": {
        "id": CACHE,
        "resource_name": "cache",
        "status": "running",
        "suspend_on_destroy": True,
        "cluster_configuration": {"cpu": 500, "memory": 512},
    },
    "nubes_postgres_database.orders": {
        "id": f"{SERVER}:database:orders",
        "postgres_id": SERVER,
        "db_name": "orders",
        "db_owner": "app",
    },
    "nubes_vc_nsxt_snat.edge": {"id": f"{EDGE}:snat", "nsxt_uid": EDGE, "ip_space_name": "first"},
    "nubes_zones_v2.zone": {"id": ZONE, "resource_name": "zone", "status": "running", "records": "[]"},
    "nubes_vc_vm_v3.web": {"id": MACHINE, "resource_name": "web", "status": "running", "git_revision": "1"},
    "nubes_nodejs.app": {"id": APP, "resource_name": "app", "status": "running", "json_env_wo_version": 1},
    "nubes_nodejs.site": {"id": SITE, "resource_name": "site", "status": "running", "json_env": '{"PEER": "old"}'},
    "nubes_service_operation.restart": {
        "id": f"{SERVER}:restart:1",
        "instance_uid": SERVER,
        "operation": "restart",
        "run_id": "1",
    },
}
DATABASE = "nubes_postgres_database.orders"


class Trial:
    """A plan and an apply, both written by the test. The apply's jobs really run on the emulator."""

    def __init__(self):
        self.cloud = cloud = Emulator().control
        cloud.disable_rules()
        cloud.seed("redis", "cache", uid=CACHE)
        cloud.seed(
            "postgres", "server", uid=SERVER, subresources={"database": [{"dbName": "orders", "dbOwner": "app"}]}
        )
        cloud.seed("vc_nsxt", "edge", {"qosProfile": "gold", "ipSpaceName": "first"}, uid=EDGE)
        cloud.seed("zones_v2", "zone", {"records": [SPF]}, uid=ZONE)
        cloud.seed("vc_vm_v3", "web", uid=MACHINE)
        cloud.seed("nodejs", "app", {"jsonEnv": {"MODE": "old"}}, uid=APP)
        # MODE has been added since the plan.
        cloud.seed("nodejs", "site", {"jsonEnv": {"PEER": "old", "MODE": "live"}}, uid=SITE)
        self.account = cloud.instances(deleted=True)
        self.state = copy.deepcopy(STATE)
        self.changes, self.warnings, self.apply_warnings, self.errors = {}, [], [], []
        for address in STATE:
            self.plan(address, "no-op")

    def plan(self, address, *actions, like=None, extra=None, **values):
        """Also records the planned values in the state, except those that are unknown."""
        after = STATE[like or address] | values if actions not in (("delete",), ("forget",)) else None
        known = after and {name: value for name, value in after.items() if value is not UNKNOWN}
        unknown = {name: True for name, value in values.items() if value is UNKNOWN}
        change = {"actions": list(actions), "before": STATE.get(address), "after": known, "after_unknown": unknown}
        change["replace_paths"] = [[name] for name in values]
        head = {"address": address, "mode": "managed", "type": address.partition(".")[0]}
        self.changes[address] = head | {"change": change} | (extra or {})
        if after:
            self.state[address] = STATE[like or address] | known
        else:
            del self.state[address]

    def job(self, uid, operation="modify", **params):
        self.cloud.start_job(uid, operation, params)
        assert self.cloud.jobs()[-1].phase == "succeeded", self.cloud.jobs()[-1]

    def warn(self, summary):
        self.warnings.append(Diagnostic("warning", summary, "", None, None))

    def broken_rules(self):
        blocks = [
            {"address": address, "expressions": {name: {} for name in self.state[address]}} for address in self.state
        ]
        evidence = Evidence(
            plan={"resource_changes": self.changes.values(), "configuration": {"root_module": {"resources": blocks}}},
            warnings=self.warnings,
            state_before=_entries(STATE),
            state_after=_entries(self.state),
            account_at_plan=self.account,
            account_before=self.account,
            account_after=self.cloud.instances(deleted=True),
            jobs=self.cloud.jobs(),
            errors=self.errors,
            apply_warnings=self.apply_warnings,
            write_only_values={"nubes_nodejs.app": {"json_env": '{"MODE": "new"}'}},
        )
        return {violation.rule for violation in judge(evidence)}


def _entries(state):
    return [Entry(address, address.partition(".")[0], attributes) for address, attributes in state.items()]


CASES = {}


def breaks(*rules):
    def register(case):
        CASES[case] = set(rules)
        return case

    return register


def _more_cpu(trial):
    trial.plan("nubes_redis.cache", "update", cluster_configuration={"cpu": 1000, "memory": 512})


def _replace_database(trial, reason="replace_because_cannot_update", **values):
    trial.plan(DATABASE, "delete", "create", extra={"action_reason": reason}, **values)
    trial.job(SERVER, "delete_database", dbName="orders")
    trial.job(SERVER, "create_database", dbName=trial.state[DATABASE]["db_name"], dbOwner="app")


@breaks()
def planned_change(trial):
    _more_cpu(trial)
    trial.job(CACHE, clusterConfiguration={"cpu": 1000})


@breaks()
def key_added_since_the_plan_kept(trial):
    trial.plan("nubes_nodejs.site", "update", json_env='{"PEER": "new"}')
    trial.job(SITE, jsonEnv={"PEER": "new", "MODE": "live"})


@breaks("unplanned_value", "change_not_made")
def key_added_since_the_plan_overwritten(trial):
    trial.plan("nubes_nodejs.site", "update", json_env='{"PEER": "new"}')
    trial.job(SITE, jsonEnv={"PEER": "new", "MODE": "other"})


@breaks()
def write_only_value_sent_with_a_new_version(trial):
    trial.plan("nubes_nodejs.app", "update", json_env_wo_version=2)
    trial.job(APP, jsonEnv={"MODE": "new"})


@breaks("change_not_made")
def write_only_value_not_sent_with_a_new_version(trial):
    trial.plan("nubes_nodejs.app", "update", json_env_wo_version=2)


@breaks("unplanned_job", "unplanned_value")
def write_only_value_sent_with_the_same_version(trial):
    trial.plan("nubes_nodejs.app", "update", keep_on_destroy=True)
    trial.job(APP, jsonEnv={"MODE": "new"})


@breaks("secret_in_state")
def write_only_value_echoed_in_the_state(trial):
    trial.state["nubes_nodejs.app"]["state_params_secrets"] = {"jsonEnv.MODE": "old"}


@breaks("unplanned_value")
def another_value_changes_too(trial):
    _more_cpu(trial)
    trial.job(CACHE, clusterConfiguration={"cpu": 1000, "memory": 4096})


@breaks("unplanned_value", "change_not_made")
def value_becomes_something_else(trial):
    _more_cpu(trial)
    trial.job(CACHE, clusterConfiguration={"cpu": 2000})


@breaks("change_not_made")
def planned_value_is_never_sent(trial):
    _more_cpu(trial)


@breaks("unplanned_job")
def job_that_changes_nothing(trial):
    trial.job(CACHE)


@breaks("unplanned_job")
def planned_job_runs_twice(trial):
    planned_change(trial)
    trial.job(CACHE)


@breaks()
def modifier_changes_its_field(trial):
    trial.plan("nubes_vc_nsxt_snat.edge", "update", ip_space_name="second")
    trial.job(EDGE, ipSpaceName="second")


@breaks("unplanned_value")
def modifier_resets_a_hidden_value(trial):
    trial.plan("nubes_vc_nsxt_snat.edge", "update", ip_space_name="second")
    trial.job(EDGE, ipSpaceName="second", qosProfile="")


@breaks()
def modifier_resets_a_hidden_value_and_says_so(trial, profile=""):
    trial.plan("nubes_vc_nsxt_snat.edge", "update", ip_space_name="second")
    trial.job(EDGE, ipSpaceName="second", qosProfile=profile)
    summary = 'nubes_vc_nsxt_snat on "edge": a hidden value may have been reset'
    trial.apply_warnings.append(Diagnostic("warning", summary, "The platform never shows qosProfile.", None, None))


@breaks("unplanned_value")
def modifier_sends_a_hidden_value_that_no_state_has_and_says_so(trial):
    modifier_resets_a_hidden_value_and_says_so(trial, "bronze")


@breaks()
def destroyed_modifier_is_undone(trial):
    trial.plan("nubes_vc_nsxt_snat.edge", "delete")
    trial.job(EDGE, ipSpaceName="no-needed")


def _insert_record(trial, **inherited):
    written = '[{"recordName": "www", "recordInput": "192.0.2.1"}, {"recordName": "spf", "recordInput": "text"}]'
    trial.plan("nubes_zones_v2.zone", "update", records=written)
    trial.job(ZONE, records=[{"recordName": "www", "recordInput": "192.0.2.1", **inherited}, SPF])


@breaks()
def list_entries_get_defaults_or_keep_their_own_fields(trial):
    _insert_record(trial)


@breaks("unplanned_value", "change_not_made")
def list_entry_inherits_from_its_position(trial):
    _insert_record(trial, recordTTL=60)


@breaks()
def destroy_suspends(trial):
    trial.plan("nubes_redis.cache", "delete")
    trial.job(CACHE, "suspend")


@breaks("unplanned_job", "unplanned_value", "unannounced_loss")
def destroy_deletes_what_it_should_suspend(trial):
    trial.plan("nubes_redis.cache", "delete")
    trial.job(CACHE, "delete")


@breaks("unplanned_job", "unplanned_value")
def suspend_without_a_plan(trial):
    trial.job(CACHE, "suspend")


@breaks("unannounced_loss")
def redeploy_without_a_warning(trial):
    trial.plan("nubes_vc_vm_v3.web", "update", git_revision="2")
    trial.job(MACHINE, "redeploy")


@breaks()
def redeploy_with_a_warning(trial):
    redeploy_without_a_warning(trial)
    trial.warn('nubes_vc_vm_v3 "web": data may be lost')


@breaks("unplanned_job")
def operation_repeats_for_an_unknown_value_that_stays(trial):
    trial.plan("nubes_service_operation.restart", "update", run_id=UNKNOWN)
    trial.job(SERVER, "restart")


@breaks()
def operation_repeats_for_an_unknown_value_that_changes(trial):
    operation_repeats_for_an_unknown_value_that_stays(trial)
    trial.state["nubes_service_operation.restart"]["run_id"] = "2"


@breaks("unannounced_loss")
def warning_names_the_successor(trial):
    _replace_database(trial, db_name="scratch")
    trial.warn('nubes_postgres_database "scratch": its data will be lost')


@breaks()
def warning_names_what_is_lost(trial):
    _replace_database(trial, db_name="scratch")
    trial.warn('nubes_postgres_database "orders": its data will be lost')


@breaks()
def replacement_on_request_needs_no_warning(trial):
    _replace_database(trial, "replace_by_request")


@breaks("unannounced_loss")
def tainted_resource_needs_one(trial):
    _replace_database(trial, "replace_because_tainted")


@breaks()
def replacement_stops_before_its_delete(trial):
    trial.plan(DATABASE, "delete", "create", db_owner="etl")
    trial.state[DATABASE] = STATE[DATABASE]
    trial.errors.append(Diagnostic("error", "A dependant could not be destroyed", "", None, None))


@breaks("loss_over_unknown")
def unknown_parent_replaces_a_database(trial):
    _replace_database(trial, postgres_id=UNKNOWN)
    trial.warn('nubes_postgres_database "orders": its data will be lost')


@breaks("second_owner", "deleted_object_kept")
def destroy_deletes_what_another_address_imports(trial):
    trial.plan(DATABASE, "delete")
    trial.plan("nubes_postgres_database.renamed", "no-op", like=DATABASE)
    trial.warn('nubes_postgres_database "orders": its data will be lost')
    trial.job(SERVER, "delete_database", dbName="orders")


@breaks("second_owner")
def create_adopts_what_is_managed(trial):
    trial.plan("nubes_postgres_database.twin", "create", like=DATABASE)


@breaks("live_object_dropped")
def refresh_drops_a_live_object(trial):
    del trial.state[DATABASE]


@breaks()
def removed_block_forgets_it(trial):
    trial.plan(DATABASE, "forget")


@breaks("live_object_dropped")
def created_object_is_not_saved(trial):
    trial.plan("nubes_postgres_database.new", "create", like=DATABASE, db_name="new")
    trial.job(SERVER, "create_database", dbName="new", dbOwner="app")
    del trial.state["nubes_postgres_database.new"]


@breaks("deleted_object_kept")
def create_is_saved_and_never_run(trial):
    trial.plan("nubes_postgres_database.new", "create", like=DATABASE, db_name="new")


@breaks("deleted_object_kept")
def refresh_keeps_a_deleted_object(trial):
    trial.cloud.delete(CACHE)
    trial.account = trial.cloud.instances(deleted=True)


@breaks("broken_protocol")
def terraform_blames_the_provider(trial):
    detail = "This is a bug in the provider, which should be reported."
    trial.errors.append(Diagnostic("error", "Provider produced inconsistent result after apply", detail, None, None))


@breaks("broken_protocol")
def final_plan_fails_with_no_warning(trial):
    trial.plan(DATABASE, "update", db_owner=UNKNOWN)
    detail = f"When expanding the plan for {DATABASE} to include new values. This is a bug in the provider."
    trial.errors.append(Diagnostic("error", "Provider produced inconsistent final plan", detail, None, None))


@breaks()
def final_plan_fails_as_the_plan_has_warned(trial):
    final_plan_fails_with_no_warning(trial)
    detail = 'Terraform may call it an "inconsistent final plan".'
    trial.warnings.append(Diagnostic("warning", "a value is not known until apply", detail, DATABASE, None))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_the_judge_names_exactly_the_broken_rules(case):
    trial = Trial()
    case(trial)
    assert trial.broken_rules() == CASES[case]


def test_each_rule_has_a_case_that_breaks_it():
    assert set().union(*CASES.values()) == {rule.__name__ for rule in RULES}
