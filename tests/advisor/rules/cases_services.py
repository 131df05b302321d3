"""Cases for the rules on databases, queues, DNS and the other services, most of which follow the catalogue's checks."""

import json
import time

from nubes.emulator.sample import IP_SPACE, seed_stand
from tests.advisor.rules import services as make
from tests.advisor.rules.cases import fires, silent
from tests.advisor.rules.world import (
    ALLOCATION,
    CLUSTER,
    EDGE,
    OTHER_REALM,
    VAPP,
    VDC,
    access,
    allocation,
    workers,
)
from tests.support.standin import Ref

ADOPT = {"adopt_existing_on_create": True}
NOT_SENT = "Nothing was sent"

# A resource's own values. These are plan errors, unless the resource may be adopted.


@fires("value-reserved", "error", 'username "postgres" is reserved', "admin, postgres, standby", fails=NOT_SENT)
def reserved_user_that_may_be_adopted(world):
    make.user(world, "postgres", **ADOPT)


@silent("value-reserved")
def reserved_user_that_is_adopted(world):
    world.cloud.disable_rules(["reserved_names"])
    world.cloud.add_subresource(world.seed_postgres(), "user", {"username": "admin", "role": "ddl_user"})
    make.user(world, "admin", "db", **ADOPT)


@silent("value-reserved")
def user_that_is_reserved_in_another_service(world):
    make.user(world, "root")


@fires("value-malformed", "error", '"https://git.example.com/shop/app.git"', fails=NOT_SENT, fixed=True)
def git_over_ssh_that_may_be_adopted(world):
    world.app(app_configuration={"git_path": "git@git.example.com:shop/app.git"}, **ADOPT)


@fires("value-malformed", "warning", "user_public_key is not valid", ".pub file")
def path_in_place_of_a_public_key(world):
    world.network()
    world.machine(user_public_key="~/.ssh/id_ed25519.pub")


@fires("value-malformed", "warning", 'max_size is "10G"', "number of bytes")
def bucket_size_with_a_unit(world):
    world.bucket(max_size="10G")


@fires("value-malformed", "warning", 'to "shop.example.com"', fixed=True)
def url_in_place_of_a_domain(world):
    world.app(access_configuration={"domain": "https://shop.example.com/"})


@silent("value-malformed")
def records_of_every_type_and_one_that_is_unknown(world):
    zone = make.zone(world)
    values = {"A": "192.0.2.1", "AAAA": "2001:db8::1", "MX": "10 mail.example.com.", "TXT": "v=spf1 -all"}
    for record_type, value in (values | {"SRV": "1 2 443 a.example.com", "CNAME": "a.example.com."}).items():
        make.record(world, zone, record_type, value, record_type.lower())
    make.dns_record(world, zone, record_type="CNAME", record_input=Ref(world.postgres().address, "host"))


@fires("value-required", "error", "backup_configuration.s3_uid needs a value", "nubes_postgres", fails="Backups need")
def backup_with_no_s3(world):
    world.add("nubes_postgres_backup.now", postgres_id=world.postgres(backup_configuration=None))


@silent("value-required")
def backup_to_a_new_s3(world):
    s3 = world.add("nubes_s3.backups", resource_name="backups", display_name="backups")
    world.add("nubes_postgres_backup.now", postgres_id=world.postgres(backup_configuration={"s3_uid": s3}))


@silent("value-required")
def adopted_harbor_that_leaves_its_s3_out(world):
    world.cloud.seed("harbor", "images", {"s3Uid": "my-s3"})
    make.instance(world, "harbor", "images", {}, ADOPT)


@silent("value-required")
def secret_that_is_write_only(world):
    bao = make.openbao(world)
    hidden = {"secret_data": None, "secret_data_wo": '{"token": "swordfish-1"}', "secret_data_wo_version": 1}
    make.secret(world, bao, make.engine(world, bao), **hidden)


@fires("value-conflicts", "error", "ssl_required cannot be false", 'type is "auto"', fails="needs ssl", fixed=True)
def mutual_tls_on_an_adopted_cluster_without_tls(world):
    world.seed_postgres(postgresConfiguration={"sslRequired": False})
    world.postgres(mtls_configuration={"type": "auto"}, **ADOPT)


@fires("value-conflicts", "warning", 'models[0] cannot be "gpt-oss-20b"', 'The nearest is "gpt-oss-120b"')
def key_with_a_model_that_its_team_lacks(world):
    llm = make.llm(world)
    make.api_key(world, llm, make.team(world, llm), models='["gpt-oss-20b"]')


@fires("value-conflicts", "warning", 'to "Ubuntu_22-20G"', fixed=True)
def image_in_another_case(world):
    world.network()
    world.machine(image_vm="ubuntu_22-20g")


@silent("value-conflicts")
def mutual_tls_with_the_default_tls(world):
    world.postgres(mtls_configuration={"type": "auto"})


@fires("value-out-of-bounds", "error", "limit of 1", "broker", fails="Replication factor 3", fixed=True)
def more_replicas_than_brokers(world):
    make.topic(world, make.kafka(world), replicas=3)


@fires("value-out-of-bounds", "error", "limit of 3", fails="Replication factor 5", fixed=True)
def more_replicas_than_a_cluster_of_the_account_has_brokers(world):
    world.cloud.seed("kafka", "events", {"clusterConfiguration": {"replicas": 3}})
    make.topic(world, "events", replicas=5)


@fires("value-out-of-bounds", "error", "rpm_limit is 60", "limit of 30", fails="exceeds that of team", fixed=True)
def default_limit_of_a_key_above_its_team(world):
    llm = make.llm(world)
    make.api_key(world, llm, make.team(world, llm, rpm_limit=30))


@fires("value-out-of-bounds", "warning", "sizingDisk is below its minimum of 50", fixed=True)
def small_worker_disk(world):
    world.stand()
    world.add(CLUSTER, worker_configuration=workers(2, sizingDisk=20))


@fires("value-out-of-bounds", "warning", "limit of 10", in_advise=True)
def team_lowered_below_its_key(world):
    llm = make.llm(world)
    make.api_key(world, llm, make.team(world, llm))
    world.applied()
    make.team(world, llm, rpm_limit=10)


@silent("value-out-of-bounds")
def brokers_and_replicas_that_grow_together(world):
    make.topic(world, make.kafka(world))
    world.applied()
    make.topic(world, make.kafka(world, 3), replicas=3)


@silent("value-out-of-bounds", in_advise=True)
def two_clusters_that_each_suit_their_topic(world):
    make.topic(world, make.kafka(world, 1, "test"), "small")
    make.topic(world, make.kafka(world, 3, "prod"), "large", replicas=3)


@fires("value-has-no-effect", "info", "master_access_list has no effect", in_advise=True)
def access_list_with_no_address(world):
    world.postgres(access_configuration=access(allowed=["10.0.0.0/8"]))


@silent("value-has-no-effect", in_advise=True)
def access_list_on_an_address(world):
    world.postgres(access_configuration=access(IP_SPACE, ["10.0.0.0/8"]))


@fires("limit-below-items", "warning", 'too low for nubes_kafka_topic "orders"', "at 3 or more")
def fewer_brokers_than_a_foreign_topic_has_replicas(world):
    make.kafka(world, 3)
    world.applied()
    world.cloud.add_subresource("events", "topic", {"nameTopic": "orders", "partitions": 1, "replicas": 3})
    make.kafka(world, 1)


@silent("limit-below-items")
def fewer_brokers_that_still_suffice(world):
    make.topic(world, make.kafka(world, 5), replicas=3)
    world.applied()
    make.kafka(world, 3)


# Values that occur once.


@fires("value-not-unique", "error", "vm_name is already in use", "it is web01", fails="already exists")
def two_machines_with_the_default_name(world):
    world.network()
    world.machine("a", vm_name=None)
    world.machine("b", vm_name=None)


@fires("value-not-unique", "error", "vapp_name is already in use", '"theirs"', fails="already exists")
def vapp_name_of_another_vdc_of_the_organization(world):
    vdc = world.cloud.seed("vc_vdc", "other", {"organizationUid": "my-org"})
    edge = world.cloud.seed("vc_nsxt", "other", {"vdcUid": vdc})
    world.cloud.seed("vapp", "theirs", {"vdcUid": vdc, "nsxtUid": edge, "vappName": "machines"})
    world.network()
    world.machine()


@silent("value-not-unique")
def vapp_and_machine_names_of_another_organization(world):
    stand = seed_stand(world.cloud, cluster=False)
    world.cloud.seed("vapp", "theirs", {"vdcUid": stand["vdc"], "nsxtUid": stand["edge"], "vappName": "machines"})
    world.cloud.seed("vc_vm_v3", "their-vm", {"vappUid": "theirs", "vmName": "main01", "ipSpaceName": "no-needed"})
    world.network()
    world.machine()


@fires("value-not-unique", "error", "zone_name is already in use", fails="already exists")
def zone_that_the_account_has(world):
    world.cloud.seed("zones_v2", "theirs", {"zoneName": "example.com"})
    make.zone(world)


@fires("value-not-unique", "error", "record_name is already in use", fails="already exists")
def two_records_of_one_name(world):
    zone = make.zone(world)
    make.dns_record(world, zone, "a", record_name="www")
    make.dns_record(world, zone, "b", record_name="WWW")


@silent("value-not-unique")
def record_that_is_replaced_under_a_new_resource_name(world):
    world.provider["preflight"] = "strict"
    zone = make.zone(world)
    make.dns_record(world, zone, allow_replace=True)
    make.dns_record(world, zone, "other")
    world.applied()
    make.dns_record(world, zone, resource_name="api-2", record_ttl=60)


@fires("value-not-unique", "error", "only one nubes_llm_ai", fails="already has the organisation")
def second_llm_organization(world):
    world.cloud.seed("llm_ai", "first")
    make.llm(world)


@silent("value-not-unique")
def adopted_llm_organization(world):
    world.cloud.seed("llm_ai", "models")
    world.add(make.llm(world).address, **ADOPT)


@fires("value-not-unique", "error", "cannot share a PostgreSQL", fails="named nextcloud")
def two_nextclouds_on_one_postgres(world):
    first = world.config[world.nextcloud().address]
    world.add("nubes_nextcloud.second", **first | {"resource_name": "second"})


# Siblings.


@fires("sibling-missing", "warning", "db_owner names no nubes_postgres_user", fails="does not exist")
def owner_that_nothing_makes(world):
    world.postgres()
    make.database(world, "app")


@fires("sibling-missing", "error", 'The nearest is "shopapp"', fails="does not exist", in_advise=True, fixed=True)
def misspelled_owner(world):
    make.database(world, "shopap", depends_on=[make.user(world, "shopapp").address])


@fires("sibling-missing", "error", "db_name[1].dbname", fails="does not exist", in_advise=True, fixed=True)
def misspelled_second_database(world):
    server = make.mariadb(world)
    waits = [make.sql_database(world, "mariadb", server, name).address for name in ("shop", "reports")]
    make.sql_user(world, "mariadb", server, ["shop", "report"], depends_on=waits)


@fires("sibling-missing", "error", "db_owner", fails="does not exist", in_advise=True)
def owner_on_the_cluster_of_another_stand(world):
    make.database(world, make.user(world), parent=world.postgres("other"))


@fires("sibling-missing", "warning", "backup_name names no nubes_mongodb_backup", fails="not found")
def rollback_to_no_backup(world):
    world.add("nubes_mongodb_rollback.undo", mongodb_id=make.mongodb(world), backup_name="friday", run_id="1")


@fires("sibling-missing", "warning", "kv_name names no nubes_k8s_openbao_kv", fails="does not exist")
def secret_in_no_engine(world):
    make.secret(world, make.openbao(world), "app")


@fires("sibling-missing", "warning", "may not create it", in_advise=True)
def reader_of_no_topic(world):
    make.kafka_user(world, make.kafka(world), "orders")


@silent("sibling-missing")
def owner_that_only_the_cloud_has(world):
    world.cloud.add_subresource(world.seed_postgres(), "user", {"username": "app"})
    make.database(world, "app", parent="db")


@silent("sibling-missing")
def owner_of_the_same_plan(world):
    make.database(world, make.user(world))


@silent("sibling-missing")
def reader_of_a_topic_that_comes_later(world):
    kafka = make.kafka(world)
    make.topic(world, kafka, depends_on=[make.kafka_user(world, kafka, "orders").address])


@fires("sibling-in-use", "error", "nubes_postgres_database.orders", fails="owns the database", in_advise=True)
def owner_that_is_removed(world):
    owner = make.user(world)
    make.database(world, "app", depends_on=[owner.address])
    world.applied()
    world.remove(owner.address)


@fires("sibling-in-use", "warning", "A replacement deletes it first", fails="owns the database")
def owner_that_gets_another_role(world):
    make.database(world, make.user(world))
    world.applied()
    make.user(world, role="app_user")


@fires("sibling-in-use", "error", 'nubes_mariadb_user "theirs"', fails="is in use by theirs", in_advise=True)
def database_of_a_foreign_user(world):
    shop = make.sql_database(world, "mariadb", make.mariadb(world))
    world.applied()
    world.cloud.add_subresource("maria", "user", {"username": "theirs", "dbName": [{"dbname": "shop"}]})
    world.remove(shop.address)


@silent("sibling-in-use")
def owner_that_goes_with_its_database(world):
    owner = make.user(world)
    database = make.database(world, owner)
    world.applied()
    world.remove(database.address, owner.address)


@silent("sibling-in-use", in_advise=True)
def owner_that_is_only_forgotten(world):
    owner = make.user(world, keep_on_destroy=True)
    make.database(world, "app", depends_on=[owner.address])
    world.applied()
    world.remove(owner.address)


@fires("item-exists", "error", 'has the nubes_postgres_user "app"', "adopt_existing_on_create", fails="already exists")
def user_that_the_cloud_has(world):
    world.cloud.add_subresource(world.seed_postgres(), "user", {"username": "app"})
    make.user(world, parent="db")


@fires("item-exists", "warning", 'nubes_postgres_user "techgitea"')
def user_that_gitea_makes(world):
    taken = make.user(world, "techgitea")
    make.instance(world, "gitea", "git", {"psql_uid": Ref("nubes_postgres.db"), "depends_on": [taken.address]}, {})


@silent("item-exists")
def user_that_is_replaced(world):
    make.user(world)
    world.applied()
    make.user(world, role="app_user")


@fires("too-many-partitions", "error", "150 partitions, and takes 100", fails="at most 100", fixed=True)
def one_topic_over_the_limit(world):
    make.topic(world, make.kafka(world), partitions=150)


@fires("too-many-partitions", "error", "120 partitions", fails="at most 100", in_advise=True)
def topics_over_the_limit_with_a_foreign_one(world):
    world.cloud.seed("kafka", "events", {"clusterConfiguration": {"replicas": 1}})
    world.cloud.add_subresource("events", "topic", {"nameTopic": "theirs", "partitions": 60, "replicas": 1})
    make.topic(world, "events", partitions=60)


@fires("too-many-partitions", "error", "120 partitions", fails="at most 100", in_advise=True)
def topics_over_the_limit_with_a_larger_one_to_adopt(world):
    world.cloud.seed("kafka", "events", {"clusterConfiguration": {"replicas": 1}})
    world.cloud.add_subresource("events", "topic", {"nameTopic": "theirs", "partitions": 60, "replicas": 1})
    make.topic(world, "events", "theirs", partitions=3, adopt_existing_on_create=True)
    make.topic(world, "events", partitions=60)


@silent("too-many-partitions")
def topic_that_grows_to_the_limit(world):
    kafka = make.kafka(world)
    make.topic(world, kafka, partitions=60)
    world.applied()
    make.topic(world, kafka, partitions=100)


# Running and suspended.


def removed_store(world, suspended_days_ago=None):
    bao = make.openbao(world, **make.DELETE)
    world.applied()
    if suspended_days_ago is not None:
        world.cloud.advance(max(0, time.time() - world.cloud.now() - suspended_days_ago * 86400))
        world.cloud.start_job("bao", "suspend")
        world.cloud.advance(days=suspended_days_ago)
    world.remove(bao.address)


@fires("delete-needs-suspend", "error", "must be suspended before", "14 days", fails="suspend it first")
def delete_of_a_running_store(world):
    removed_store(world)


@fires("delete-needs-suspend", "error", "not been suspended for long enough", "Destroy it after", fails="until 14 days")
def delete_three_days_after_the_suspend(world):
    removed_store(world, 3)


@silent("delete-needs-suspend")
def delete_fifteen_days_after_the_suspend(world):
    removed_store(world, 15)


@silent("delete-needs-suspend")
def store_that_is_only_frozen(world):
    bao = make.openbao(world)
    world.applied()
    world.remove(bao.address)


@fires("suspend-not-working", "error", "cannot be suspended", fails="not implemented", fixed=True)
def suspended_rabbitmq(world):
    make.rabbitmq(world)
    world.applied()
    make.rabbitmq(world, desired_state="suspended")


@silent("suspend-not-working")
def suspended_redis_and_running_rabbitmq(world):
    make.rabbitmq(world, desired_state="running")
    make.redis(world, desired_state="suspended")


@fires("change-while-suspended", "error", "needs a running instance", fails="suspended", in_advise=True, fixed=True)
def resize_of_a_suspended_instance(world):
    make.redis(world)
    world.applied()
    world.cloud.change("cache", status="suspended")
    make.redis(world, cluster_configuration={"disk": 20})


@fires("change-while-suspended", "error", "in an earlier apply", fails="suspended", in_advise=True)
def user_removed_from_a_suspended_cluster(world):
    user = make.user(world)
    world.applied()
    world.cloud.change("db", status="suspended")
    world.remove(user.address)


@silent("change-while-suspended", in_advise=True)
def user_and_its_cluster_destroyed_together(world):
    user = make.user(world)
    world.applied()
    world.remove(user.address, "nubes_postgres.db")


def backed_up_nextcloud(world, state="suspended", **velero):
    world.cloud.seed("k8s_velero", "velero", velero)
    app = world.nextcloud()
    world.applied()
    make.nextcloud_backup(world, world.add(app.address, desired_state=state))


@fires("parent-must-be-suspended", "error", 'desired_state = "suspended"', fails="needs a suspended instance")
def backup_of_a_running_nextcloud(world):
    backed_up_nextcloud(world, "running")


@silent("parent-must-be-suspended")
def backup_of_a_suspended_nextcloud(world):
    backed_up_nextcloud(world)


@silent("reference-not-running")
def backup_that_needs_its_parent_suspended(world):
    backed_up_nextcloud(world)


@fires("nextcloud-velero-unfit", "warning", "its Velero is in another realm")
def velero_of_another_realm(world):
    world.cloud.set_realms("k8s_velero", [OTHER_REALM])
    backed_up_nextcloud(world, startupConfiguration={"resourceRealm": OTHER_REALM})


@fires("nextcloud-velero-unfit", "warning", "another Velero than earlier backups", in_advise=True)
def second_velero(world):
    backed_up_nextcloud(world)
    world.applied()
    world.cloud.seed("k8s_velero", "second")
    make.nextcloud_backup(world, Ref("nubes_nextcloud.main"), "second", "weekly")


@silent("nextcloud-velero-unfit")
def velero_of_the_same_realm(world):
    backed_up_nextcloud(world)


def upgraded_nextcloud(world, version):
    app = world.nextcloud()
    world.applied()
    world.emulator.account.find(world.cloud.instance("cloud").uid).params["appConfiguration"]["version"] = version
    world.add(app.address, app_configuration={"version": "33.0.4"})


@fires("nextcloud-version-step", "warning", "from 32.0.9 to 33.0.4 skips a release")
def upgrade_past_the_start_of_a_line(world):
    upgraded_nextcloud(world, "32.0.9")


@silent("nextcloud-version-step")
def upgrade_by_one_patch(world):
    upgraded_nextcloud(world, "33.0.3")


@fires("operation-refused", "error", "The nearest is reconcile", fails="there is no operation", in_advise=True)
def operation_of_another_service(world):
    make.operation(world, make.redis(world), "recovery")


@fires("operation-refused", "error", "needs another domain", fails="needs another domain", in_advise=True)
def recovery_to_the_same_domain(world):
    app = world.add(world.nextcloud().address, access_configuration={"domain": "files"})
    world.applied()
    startup = {"psqlUid": world.cloud.instance("db").uid, "redisUid": world.cloud.instance("cache").uid}
    startup |= {"recoveryPoint": "friday", "veleroUid": world.cloud.seed("k8s_velero", "velero")}
    make.operation(
        world, app, "recovery", accessConfiguration='{"domain": "files"}', startupConfiguration=json.dumps(startup)
    )


@fires("operation-refused", "error", 'username "admin" is reserved', fails="is reserved", in_advise=True)
def operation_that_makes_a_reserved_user(world):
    make.operation(world, world.postgres(), "create_user", username="admin", role="app_user")


@silent("operation-refused", in_advise=True)
def restart_of_a_new_cluster(world):
    make.operation(world, world.postgres(), "Restart")


# Organizations, groups and Edges.


@fires("allocation-needs-edge", "warning", "has no vDC with an Edge", fails="needs a vDC with an Edge")
def allocation_with_no_edge(world):
    seed_stand(world.cloud, cluster=False)
    world.add(ALLOCATION, organization="my-org", vip_configure=allocation(1))


@fires("allocation-needs-edge", "error", "nubes_vc_org_ip_allocation", fails="needs a vDC with an Edge")
def addresses_on_a_new_organization(world):
    org = make.instance(world, "vc_org", "new", {"v_ip_configure": allocation(1)}, {})
    world.add(EDGE, resource_name="edge", vdc_uid=make.vdc(world, "vdc", org))


@silent("allocation-needs-edge")
def allocation_after_an_edge_of_the_account(world):
    seed_stand(world.cloud, cluster=False)
    world.add(ALLOCATION, organization="stand-org", vip_configure=allocation(5))


@fires("vdc-group-member-unfit", "error", "is the primary vDC", fails="already exists")
def primary_vdc_that_joins_again(world):
    primary = make.vdc(world, "first")
    make.member(world, make.group(world, primary), primary)


@fires("vdc-group-member-unfit", "error", "in another organization", fails="belongs to another organization")
def member_of_another_organization(world):
    seed_stand(world.cloud, cluster=False)
    make.member(world, make.group(world, make.vdc(world, "first")), "stand-vdc")


@silent("vdc-group-member-unfit")
def member_of_the_same_organization(world):
    world.cloud.seed("vc_vdc", "second", {"organizationUid": "my-org"})
    make.member(world, make.group(world, make.vdc(world, "first")), "second")


@fires("destroy-under-dependants", "error", "nubes_vc_vdc_group.group", fails="in use by group", in_advise=True)
def vdc_that_is_still_in_a_group(world):
    make.group(world, make.vdc(world, "first"))
    second = make.vdc(world, "second", **make.DELETE)
    world.applied()
    world.cloud.add_subresource("group", "vdc", {"vdcUid": world.cloud.instance("second").uid})
    world.remove(second.address)


@fires("edge-of-another-vdc", "warning", "its Edge does not serve its vDC", "nubes_vc_vdc.other", in_advise=True)
def vapp_with_the_edge_of_another_stand(world):
    world.network()
    world.add(VAPP, resource_name="vapp", vdc_uid=make.vdc(world, "other"), nsxt_uid=Ref(EDGE))


@silent("edge-of-another-vdc", in_advise=True)
def vapp_with_the_edge_of_its_group(world):
    world.network()
    group, second = make.group(world, Ref(VDC)), make.vdc(world, "other")
    make.member(world, group, second)
    shared = make.instance(world, "vc_nsxt", "shared", {"vdc_type": "vdcGroup", "vdc_group_uid": group}, {})
    world.add(VAPP, resource_name="vapp", vdc_uid=second, nsxt_uid=shared)
    world.applied()
    world.add("nubes_vapp.second", resource_name="second", vdc_uid=second, nsxt_uid=shared)


# Domains.


@fires("domain-needs-record", "warning", '"shop.example.com" has no DNS record', in_advise=True)
def domain_with_no_record_in_its_zone(world):
    make.record(world, make.zone(world), "A", "192.0.2.1")
    world.app(access_configuration={"domain": "shop.example.com"})


@silent("domain-needs-record", in_advise=True)
def domains_with_each_kind_of_record_and_one_of_a_foreign_zone(world):
    zone = make.zone(world)
    make.record(world, zone, "A", "192.0.2.1")
    make.dns_record(world, zone)
    for domain in ("www.example.com", "api.example.com", "shop.example.org", "shop"):
        world.app(domain.replace(".", "-"), access_configuration={"domain": domain})
