"""Cases for the rules on loss and downtime, and for other rules that run only in `nubes advise`. See test_loss.py."""

import dataclasses
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from tests.advisor.rules.world import VAPP, VM, access, environment
from tests.support.standin import Ref

DB, ORDERS, FILES = "nubes_postgres.db", "nubes_postgres_database.orders", "nubes_s3bucket.files"
FOR_GOOD = {"suspend_on_destroy": False, "keep_on_destroy": False}


@dataclasses.dataclass(frozen=True)
class Case:
    rule: str
    build: Callable  # it may return the options of the plan
    found: dict  # for each address with a finding, some of its words


CASES = []


def finds(rule, found=None):
    return lambda build: CASES.append(Case(rule, build, found or {}))


def database(world, parent=None, **arguments):
    parent = parent or Ref(DB)
    world.add("nubes_postgres_user.app", postgres_id=parent, username="app", role="ddl_user", keep_on_destroy=True)
    owner = Ref("nubes_postgres_user.app", "username")
    world.add(ORDERS, **{"postgres_id": parent, "db_name": "orders", "db_owner": owner} | arguments)


@finds("data-deleted", {FILES: '"files" is deleted, and its data is lost'})
def a_bucket_is_removed(world):
    world.bucket()
    world.applied()
    world.remove(FILES)


@finds("data-deleted", {ORDERS: 'deletes nubes_postgres_database "orders" from instance "db"'})
def a_database_is_renamed(world):
    world.postgres()
    database(world)
    world.applied()
    world.add(ORDERS, db_name="sales")


@finds("data-deleted", {DB: f'is set: {ORDERS}, nubes_postgres_database "manual".\n\nIts backups are deleted too'})
def a_cluster_takes_a_kept_database_and_an_unmanaged_one(world):
    world.postgres(delete_s3_bucket=True, **FOR_GOOD)
    database(world, keep_on_destroy=True)
    world.applied()
    world.cloud.add_subresource("db", "database", {"dbName": "manual", "dbOwner": "app"})
    return {"destroy": True}


@finds("data-deleted", {VAPP: f"even where keep_on_destroy is set: {VM}."})
def a_vapp_takes_a_kept_machine(world):
    world.network()
    world.machine(keep_on_destroy=True)
    world.add(VAPP, **FOR_GOOD)
    world.applied()
    world.remove(VM, VAPP)


@finds("data-deleted")
def a_destroy_only_suspends_and_leaves(world):
    world.postgres()
    world.postgres("forgotten", suspend_on_destroy=False)
    database(world, keep_on_destroy=True)
    world.bucket(keep_on_destroy=True)
    world.applied()
    return {"destroy": True}


@finds("data-deleted")
def what_is_deleted_holds_no_data(world):
    world.app(**FOR_GOOD)
    world.add("nubes_postgres_user.app", postgres_id=world.postgres(), username="app", role="app_user")
    world.applied()
    return {"destroy": True}


@finds("data-deleted", {FILES: '"files" is replaced'})
def the_flag_to_keep_comes_with_the_replacement_and_so_too_late(world):
    world.bucket(allow_replace=True)
    world.applied()
    world.bucket(allow_replace=True, keep_on_destroy=True, bucket_name="other")


@finds("data-deleted")
def an_unfinished_create_is_taken_up(world):
    world.bucket()
    world.applied()
    marked = world.state[FILES].attributes | {"unfinished_create": "unknown"}
    world.state[FILES] = dataclasses.replace(world.state[FILES], attributes=marked, tainted=True)


@finds("data-deleted")
def a_database_moves_off_a_suspended_cluster(world):
    old, new = world.seed_postgres("old"), world.seed_postgres("new")
    database(world, old)
    world.applied()
    world.cloud.change(old, status="suspended")
    database(world, new)


@finds("data-deleted", {ORDERS: 'from instance "old"'})
def a_database_moves_off_a_running_cluster(world):
    old, new = world.seed_postgres("old"), world.seed_postgres("new")
    world.cloud.add_subresource(old, "user", {"username": "owner", "role": "ddl_user"})
    world.add(ORDERS, postgres_id=old, db_name="orders", db_owner="owner")
    world.applied()
    world.add(ORDERS, postgres_id=new)


def _machine(world, **arguments):
    world.network()
    world.machine(**arguments)
    world.applied()


@finds("data-overwritten", {VM: 'builds instance "main-vm" and its disk again'})
def a_machine_is_redeployed(world):
    _machine(world, git_revision="1")
    world.add(VM, git_revision="2")


@finds("data-overwritten", {VM: "also changes image_vm"})
def a_first_revision_brings_another_image(world):
    _machine(world)
    world.add(VM, git_revision="1", image_vm="Debian_13-20G")


@finds("data-overwritten")
def a_machine_grows_and_an_app_is_redeployed(world):
    world.app(git_revision="1")
    _machine(world, git_revision="1")
    world.app(git_revision="2")
    world.add(VM, vm_cpu=4, git_revision=None)


@finds("data-overwritten")
def the_first_revision_after_an_import_is_only_recorded(world):
    _machine(world)
    world.imports[VM] = world.state.pop(VM).attributes["id"]
    world.add(VM, git_revision="1")


def _rollback(world):
    mongo = world.add(
        "nubes_mongodb.main",
        resource_name="docs",
        access_configuration={"master_ip_space": "no-needed"},
        backup_configuration={"s3_uid": "my-s3"},
        mongo_configuration={"tls": True},
    )
    world.add("nubes_mongodb_backup.a", mongodb_id=mongo, backup_name="before", keep_on_destroy=True)
    name = Ref("nubes_mongodb_backup.a", "backup_name")
    world.add("nubes_mongodb_rollback.a", mongodb_id=mongo, run_id="1", backup_name=name)


@finds("data-overwritten", {"nubes_mongodb_rollback.a": 'data is lost in "docs"\nThis apply runs rollback'})
def a_rollback_runs_again(world):
    _rollback(world)
    world.applied()
    world.add("nubes_mongodb_rollback.a", run_id="2")


@finds("data-overwritten", {"nubes_mongodb_rollback.b": "from = nubes_mongodb_rollback.a"})
def a_renamed_rollback_would_run_again(world):
    _rollback(world)
    world.applied()
    world.config["nubes_mongodb_rollback.b"] = world.config.pop("nubes_mongodb_rollback.a")


@finds("data-overwritten")
def a_rollback_of_an_instance_that_is_not_there_yet(world):
    _rollback(world)


@finds("data-overwritten")
def a_rollback_only_gets_a_longer_timeout(world):
    _rollback(world)
    world.applied()
    world.add("nubes_mongodb_rollback.a", operation_timeout="2h")


def _app_on_a_database(world):
    world.postgres()
    world.applied()
    world.app(json_env=environment(world.cloud.instance("db").uid))
    world.applied()


@finds("downtime-under-dependants", {DB: "until it is resumed: nubes_nodejs.app."})
def a_database_is_suspended_under_its_app(world):
    _app_on_a_database(world)
    world.add(DB, desired_state="suspended")


@finds("downtime-under-dependants", {DB: 'nubes_nodejs "app"'})
def a_destroy_freezes_the_database_of_an_app_of_another_state(world):
    _app_on_a_database(world)
    world.remove("nubes_nodejs.app")
    world.forget("nubes_nodejs.app")
    return {"destroy": True}


@finds("downtime-under-dependants", {"nubes_redis.cache": "nubes_nextcloud.main"})
def a_cache_is_suspended_under_nextcloud(world):
    world.nextcloud()
    world.applied()
    world.add("nubes_redis.cache", desired_state="suspended", access_configuration=access())


@finds("downtime-under-dependants")
def an_app_is_suspended_with_its_database(world):
    _app_on_a_database(world)
    world.add(DB, desired_state="suspended")
    world.app(desired_state="suspended")


@finds("downtime-under-dependants")
def a_whole_stand_is_frozen(world):
    world.network()
    world.add("nubes_vc_nsxt.main", keep_on_destroy=True)
    world.machine(suspend_on_destroy=None, keep_on_destroy=None)
    account = world.add("nubes_s3.new", resource_name="new", display_name="Ours")
    world.bucket(s3_user_uid=account, keep_on_destroy=True)
    world.applied()
    return {"destroy": True}


def _trial(world, days, **more):
    end = (datetime.now(UTC) + timedelta(days=days)).isoformat()
    world.cloud.change("my-s3", outputs={"isTrial": True, "dtEndTrial": end} | more)


@finds("s3-trial-ending", {FILES: 'the trial of S3 account "my-s3" ends on'})
def two_buckets_on_a_trial_with_three_days_left(world):
    _trial(world, 3)
    world.bucket()
    world.bucket("more")


@finds("s3-trial-ending", {"nubes_s3.own": 'the trial of S3 account "own" ended on 2020-01-31'})
def a_managed_account_whose_trial_is_over(world):
    world.add("nubes_s3.own", resource_name="own", display_name="Ours")
    world.applied()
    world.cloud.change("own", outputs={"dtEndTrial": "2020-01-31"})


@finds("s3-trial-ending")
def a_trial_with_ten_days_left(world):
    _trial(world, 10)
    world.postgres()


@finds("s3-trial-ending")
def a_trial_that_this_plan_ends(world):
    _trial(world, 3)
    world.bucket()
    world.add("nubes_s3_quota.main", s3_uid="my-s3", max_buckets_per_user=5)


@finds("s3-trial-ending")
def a_paid_account_that_still_shows_the_end_of_its_trial(world):
    _trial(world, -30, isTrial=False)
    world.bucket()
