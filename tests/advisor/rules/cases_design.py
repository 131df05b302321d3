"""Cases for the rules on design and waste."""

import time

from nubes.emulator.sample import IP_SPACE, seed_stand
from tests.advisor.rules.cases import fires, silent
from tests.advisor.rules.world import (
    CLUSTER,
    OTHER_REALM,
    access,
    environment,
)
from tests.support.standin import Ref


@fires("nextcloud-database-unfit", "error", "ssl_required = false", fails="sslRequired")
def nextcloud_on_ssl(world):
    world.nextcloud()
    world.add("nubes_postgres.db", postgres_configuration=None)


@fires("nextcloud-database-unfit", "error", 'user named "nextcloud"', fails="named nextcloud")
def nextcloud_with_its_user_taken(world):
    world.nextcloud()
    world.add("nubes_postgres_user.a", postgres_id=Ref("nubes_postgres.db"), username="nextcloud", role="app_user")
    world.add("nubes_nextcloud.main", depends_on=["nubes_postgres_user.a"])


@silent("nextcloud-database-unfit")
def nextcloud_beside_another_user(world):
    world.nextcloud()
    world.add("nubes_postgres_user.a", postgres_id=Ref("nubes_postgres.db"), username="other", role="app_user")


@fires("app-blocked-by-access-list", "warning", "cannot reach", "it has none")
def far_database_with_no_external_address(world):
    world.app(json_env=environment(world.seed_postgres(realm=OTHER_REALM)))


def _far_database(world, allowed):
    door = {"masterIpSpace": IP_SPACE, "masterAccessList": allowed, "slaveIpSpace": "no-needed"}
    world.app(json_env=environment(world.seed_postgres(realm=OTHER_REALM, accessConfiguration=door)))


@fires("app-blocked-by-access-list", "warning", "cannot reach", "10.0.0.0/8")
def far_database_for_private_networks(world):
    _far_database(world, ["10.0.0.0/8"])


@silent("app-blocked-by-access-list")
def far_database_that_admits_everyone(world):
    _far_database(world, [])


@fires("public-bucket-unreadable", "error", '"cdn-images" matches "cdn-*"', "Set read_all = true")
def public_bucket_with_the_default(world):
    world.team_rules("format: 1\npublic_buckets: [cdn-*]")
    world.bucket("cdn-images")


@silent("public-bucket-unreadable")
def readable_public_bucket_and_a_private_one(world):
    world.team_rules("format: 1\npublic_buckets: [cdn-*]")
    world.bucket("cdn-images", read_all=True)
    world.bucket("invoices")


# Waste. bucket-beside-empty-ones needs an S3 server: see test_empty_buckets.py.


@fires("edge-unused", "warning", "nothing stands behind", of_account=True)
def bare_edge(world):
    seed_stand(world.cloud, cluster=False)


@silent("edge-unused", of_account=True)
def edge_with_a_suspended_cluster(world):
    world.cloud.change(seed_stand(world.cloud)["cluster"], status="suspended")


@fires("addresses-unused", "info", "2 of 3 external addresses seem unused", of_account=True)
def addresses_for_snat_alone(world):
    seed_stand(world.cloud, cluster=False)


@silent("addresses-unused", of_account=True)
def addresses_of_a_cluster(world):
    seed_stand(world.cloud)


def _suspended_at(world, when):
    world.cloud.advance(when - world.cloud.now())
    world.cloud.start_job(world.seed_postgres(), operation="suspend")
    world.cloud.finish_jobs()


@fires("suspended-forgotten", "warning", "at least 9 days", "14 days", of_account=True)
def suspended_long_ago(world):
    _suspended_at(world, time.time() - 9.5 * 86400)


@silent("suspended-forgotten", of_account=True)
def suspended_yesterday(world):
    _suspended_at(world, time.time() - 86400)


# Design.


@fires("app-realm-differs", "warning", "json_env holds the id", f'resource_realm = "{OTHER_REALM}"')
def app_far_from_the_host_in_its_environment(world):
    world.app(json_env=environment(world.seed_postgres(realm=OTHER_REALM)))


@fires("app-realm-differs", "error", "Nextcloud needs it in its own realm", fails="is in realm")
def nextcloud_far_from_its_database(world):
    world.nextcloud()
    world.add("nubes_postgres.db", startup_configuration={"resource_realm": OTHER_REALM})


@silent("app-realm-differs")
def app_beside_its_database_and_far_from_another(world):
    world.postgres("far", realm=OTHER_REALM)
    world.app(json_env=environment(world.seed_postgres()))


@fires("database-open-to-world", "warning", "master_access_list is empty")
def external_address_with_no_list(world):
    world.postgres(access_configuration=access(IP_SPACE))


@fires("database-open-to-world", "warning", "an entry for every address")
def list_with_every_address(world):
    world.postgres(access_configuration=access(IP_SPACE, ["203.0.113.0/24", "0.0.0.0/0"]))


@silent("database-open-to-world")
def guarded_database_and_an_internal_one(world):
    world.postgres("guarded", access_configuration=access(IP_SPACE, ["203.0.113.0/24"]))
    world.postgres("internal", access_configuration=access(allowed=["0.0.0.0/0"]))


@fires("cluster-api-open-to-world", "warning", "access_ip_list_api is empty")
def cluster_with_the_default_list(world):
    world.stand()
    world.add(CLUSTER, access_configuration=None)


@silent("cluster-api-open-to-world")
def guarded_api_and_an_open_ingress(world):
    world.stand()


@fires("database-without-backups", "warning", "backup_configuration.s3_uid is not set")
def no_store_for_backups(world):
    world.postgres(backup_configuration=None)


@silent("database-without-backups")
def store_that_is_not_made_yet(world):
    world.postgres(backup_configuration={"s3_uid": world.add("nubes_s3.new", resource_name="new", display_name="Ours")})
