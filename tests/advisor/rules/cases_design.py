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


@fires("nextcloud-database-unfit", "warning", "connects without SSL", '"cloud"', "ssl_required = false")
def ssl_turned_on_under_a_nextcloud(world):
    world.nextcloud()
    world.applied()
    world.add("nubes_postgres.db", postgres_configuration={"ssl_required": True})


@silent("nextcloud-database-unfit")
def ssl_turned_on_beside_a_nextcloud(world):
    world.nextcloud()
    other = {"resource_name": "other", "access_configuration": access()}
    world.add("nubes_postgres.other", postgres_configuration={"ssl_required": False}, **other)
    world.applied()
    world.add("nubes_postgres.other", postgres_configuration={"ssl_required": True})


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


def _machine_on(world, database):
    world.network()
    world.machine(cloud_init=f"#cloud-config\nruncmd: [migrate --host write.{database}.example.invalid]")


@fires("app-realm-differs", "warning", "cloud_init holds the id", "has no external address")
def machine_on_a_database_with_no_external_address(world):
    _machine_on(world, world.seed_postgres())


@fires("app-realm-differs", "info", "Every query crosses realms")
def machine_on_the_external_address_of_a_database(world):
    door = {"masterIpSpace": IP_SPACE, "masterAccessList": ["203.0.113.0/24"], "slaveIpSpace": "no-needed"}
    _machine_on(world, world.seed_postgres(accessConfiguration=door))


@silent("app-realm-differs")
def machine_beside_a_database_that_it_does_not_use(world):
    world.postgres()
    world.network()
    world.machine(cloud_init="#cloud-config\npackages: [nginx]")


FROM_DATABASE = Ref("nubes_postgres.db", "state_params", ("startupConfiguration",))


def _app_on_a_bucket(world):
    world.postgres(realm=OTHER_REALM)
    world.bucket()
    world.add("terraform_data.env", input='{"BUCKET": "files"}', depends_on=["nubes_s3bucket.files"])
    # Terraform may well plan the database first.
    world.app(json_env=Ref("terraform_data.env", "output"), depends_on=["nubes_postgres.db"])


@silent("app-realm-differs")
def app_on_a_new_bucket_beside_a_far_database(world):
    _app_on_a_bucket(world)


@silent("app-blocked-by-access-list")
def app_on_a_new_bucket_beside_a_closed_database(world):
    _app_on_a_bucket(world)


@fires("app-realm-differs", "warning", "probably names", "[CONFIDENCE: 60%]")
def unknown_environment_with_only_a_far_database_to_come_from(world):
    world.postgres(realm=OTHER_REALM)
    world.app(json_env=FROM_DATABASE)


@silent("app-realm-differs")
def unknown_environment_beside_two_near_databases(world):
    world.postgres()
    world.postgres("other")
    world.app(json_env=FROM_DATABASE, depends_on=["nubes_postgres.other"])


GUARDED = access(IP_SPACE, ["203.0.113.0/24"])


def _mongodb(world, space, *, tls):
    world.add(
        "nubes_mongodb.main",
        resource_name="docs",
        access_configuration={"master_ip_space": space},
        backup_configuration={"s3_uid": "my-s3"},
        mongo_configuration={"tls": tls},
    )


@fires("database-tls-off", "warning", "ssl_required is false", "cross the internet")
def external_postgres_without_tls(world):
    world.postgres(access_configuration=GUARDED, postgres_configuration={"ssl_required": False})


@fires("database-tls-off", "warning", "the realm's network", of_account=True)
def internal_postgres_without_tls(world):
    world.seed_postgres(postgresConfiguration={"sslRequired": False})


@fires("database-tls-off", "warning", "Set mongo_configuration.tls = true")
def external_mongodb_without_tls(world):
    _mongodb(world, IP_SPACE, tls=False)


@silent("database-tls-off")
def default_tls_and_an_internal_mongodb(world):
    world.postgres("default", access_configuration=GUARDED)
    _mongodb(world, "no-needed", tls=False)


@silent("database-tls-off")
def postgres_of_a_new_nextcloud(world):
    world.nextcloud()


@silent("database-tls-off", of_account=True)
def postgres_of_a_running_nextcloud(world):
    world.nextcloud()
    world.applied()


@fires("bucket-listing-public", "warning", "download the whole bucket", "Set list_all = false")
def bucket_that_anyone_can_list(world):
    world.bucket(read_all=True, list_all=True)


@fires("bucket-listing-public", "warning", "fixed at create", of_account=True)
def existing_bucket_that_anyone_can_list(world):
    world.cloud.seed("s3bucket", "old", {"bucketName": "old", "listAll": True})


@silent("bucket-listing-public")
def bucket_of_a_website(world):
    world.bucket(read_all=True)


def _second_day(world, before, after):
    world.postgres(**before)
    world.applied()
    world.add("nubes_postgres.db", **after)


def version(number):
    return {"postgres_configuration": {"version": number}}


def disk(size):
    return {"cluster_configuration": {"disk": size}}


@fires("database-downgraded", "warning", "It is 17 now, and the plan lowers it to 16", "older version")
def older_postgres(world):
    _second_day(world, {}, version("16"))


@fires("database-downgraded", "warning", "Set cluster_configuration.disk to 100 again")
def smaller_disk(world):
    _second_day(world, disk(100), disk(20))


@fires("database-downgraded", "warning", "It is 18 now")
def adoption_with_an_older_version(world):
    world.seed_postgres(postgresConfiguration={"version": "18"})
    world.postgres(adopt_existing_on_create=True, **version("16"))


@silent("database-downgraded")
def larger_disk_and_less_memory_and_an_older_runtime(world):
    world.app()
    _second_day(world, {"cluster_configuration": {"disk": 20, "memory": 2048}}, {})
    world.add("nubes_postgres.db", cluster_configuration={"disk": 100, "memory": 1024})
    world.app(app_configuration={"git_path": "https://git.example.com/app.git", "version": "20"})


@fires("upgrade-without-backup", "warning", "from 16 to 17", "First apply backup_configuration.s3_uid alone")
def upgrade_with_no_store(world):
    _second_day(world, version("16") | {"backup_configuration": None}, version("17"))


@fires("upgrade-without-backup", "warning", "Until now")
def upgrade_together_with_the_first_store(world):
    store = {"backup_configuration": {"s3_uid": "my-s3"}}
    _second_day(world, version("16") | {"backup_configuration": None}, version("17") | store)


@silent("upgrade-without-backup")
def upgrade_with_backups(world):
    _second_day(world, version("16"), version("17"))
