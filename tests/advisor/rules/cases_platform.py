"""Cases for the rules on what the platform will refuse."""

import json

from nubes.emulator.sample import IP_SPACE, seed_stand
from tests.advisor.rules.cases import fires, silent
from tests.advisor.rules.world import (
    ALLOCATION,
    CLUSTER,
    EDGE,
    OTHER_REALM,
    SNAT,
    VAPP,
    VDC,
    VM,
    allocation,
    workers,
)
from tests.support.standin import Ref

# Names.


@fires("name-taken", "error", "resource already exists", "decision: error", "status: running", fails="already exists")
def running_namesake_in_other_case(world):
    world.cloud.seed("s3bucket", "FILES")
    world.bucket("files")


@fires("name-taken", "error", "is suspended", "adopt_existing_on_create = true", fails="is suspended")
def suspended_namesake(world):
    world.cloud.change(world.seed_postgres(), status="suspended")
    world.postgres()


@fires("name-taken", "error", "does not match", 'bucket_name: "files"', fails="does not match")
def adopting_another_thing(world):
    world.cloud.seed("s3bucket", "files", {"bucketName": "other"})
    world.bucket(adopt_existing_on_create=True)


@silent("name-taken")
def namesake_of_another_service(world):
    world.bucket("my-s3")


@fires("name-held-by-draft", "error", "status: not created", "personal cabinet", fails="a draft holds this name")
def draft_namesake(world):
    world.cloud.seed("s3bucket", "files", status="draft")
    world.bucket(adopt_existing_on_create=True)


@fires("name-held-by-draft", "warning", "a draft blocks this name", of_account=True)
def draft_in_the_account(world):
    world.cloud.seed("s3bucket", "files", status="draft")


@silent("name-held-by-draft")
def draft_of_another_name(world):
    world.cloud.seed("s3bucket", "other", status="draft")
    world.bucket()


@fires("name-decision", "info", "decision: adopt", "operation_pending: false", "operation_in_progress: false")
def adoption(world):
    world.cloud.seed("s3bucket", "files", {"bucketName": "files"})
    world.bucket(adopt_existing_on_create=True)


@fires("name-decision", "info", "decision: resume", "status: suspended", "adopt_existing_on_create: true")
def resumption(world):
    world.cloud.change(world.seed_postgres(), status="suspended")
    world.postgres(adopt_existing_on_create=True)


@fires("name-decision", "info", "decision: adopt", "status: suspended")
def adoption_that_stays_suspended(world):
    world.cloud.change(world.seed_postgres(), status="suspended")
    world.postgres(adopt_existing_on_create=True, desired_state="suspended")


@fires("name-decision", "info", "decision: create", "status: deleted")
def deleted_namesake(world):
    world.cloud.seed("s3bucket", "files", status="deleted")
    world.bucket()


@silent("name-decision")
def free_name(world):
    world.bucket(adopt_existing_on_create=True)


@fires("name-used-twice", "error", 'nubes_s3bucket "', fails="already exists")
def two_instances_of_one_name(world):
    world.bucket("one")
    world.bucket("two", resource_name="ONE", depends_on=["nubes_s3bucket.one"])


@fires("name-used-twice", "error", "username", fails="already exists")
def two_users_of_one_name(world):
    database = world.postgres()
    world.add("nubes_postgres_user.a", postgres_id=database, username="app", role="app_user")
    world.add("nubes_postgres_user.b", postgres_id=database, username="app", role="ddl_user")


@silent("name-used-twice")
def one_user_name_in_two_databases(world):
    for name in ("a", "b"):
        world.seed_postgres(name)
        world.add(f"nubes_postgres_user.{name}", postgres_id=name, username="app", role="app_user")


@fires("domain-in-use", "error", 'nubes_gitea "git"', fails="uses it")
def domain_of_another_service(world):
    world.seed_postgres()
    world.cloud.seed("gitea", "git", {"domain": "app"})
    world.app()


@fires("domain-in-use", "error", fails="uses it")
def domain_twice_in_the_plan(world):
    world.app("one")
    world.app("two", access_configuration={"domain": "one"})


@silent("domain-in-use")
def own_domain_and_that_of_a_deleted_instance(world):
    world.cloud.seed("pgadmin", "old", {"domain": "two"}, status="deleted")
    world.cloud.seed("nodejs", "one", {"accessConfiguration": {"domain": "one"}})
    world.app("one", adopt_existing_on_create=True)
    world.app("two")


@fires("reference-unresolved", "warning", 'The nearest is "my-s3"', fails="matches no instance")
def misspelled_reference(world):
    world.bucket(s3_user_uid="my-s4")


@fires("reference-unresolved", "error", "s3_user_uid matches nothing", fails="belongs to service")
def uuid_of_another_service(world):
    world.bucket(s3_user_uid=world.cloud.instance("my-org").uid)


@fires("reference-unresolved", "error", "matches several instances", fails="matches several instances")
def ambiguous_reference(world):
    world.cloud.set_switches(name_scope="none")
    world.cloud.seed("s3", "my-s3")
    world.bucket()


@silent("reference-unresolved")
def reference_by_the_name_of_a_planned_instance(world):
    world.add("nubes_s3.new", resource_name="new", display_name="Example")
    world.bucket(s3_user_uid=Ref("nubes_s3.new", "resource_name"))


@silent("reference-unresolved")
def reference_with_a_draft_of_the_same_name(world):
    world.cloud.set_switches(name_scope="none")
    world.cloud.seed("s3", "my-s3", status="draft")
    world.bucket()


@fires("reference-not-running", "warning", "suspended", "[UNCERTAINTY]", fails="is suspended")
def reference_to_a_suspended_instance(world):
    world.cloud.change("my-s3", status="suspended")
    world.bucket()


@fires("reference-not-running", "error", 'desired_state = "running"', fails="is suspended")
def reference_to_a_managed_suspended_instance(world):
    account = world.add("nubes_s3.own", resource_name="own", display_name="Example", desired_state="suspended")
    world.applied()
    world.bucket(s3_user_uid=account)


@silent("reference-not-running")
def reference_to_an_instance_that_the_plan_resumes(world):
    account = world.add("nubes_s3.own", resource_name="own", display_name="Example", desired_state="suspended")
    world.applied()
    world.add("nubes_s3.own", desired_state="running")
    world.bucket(s3_user_uid=account)


# Limits.


@fires("realm-not-offered", "error", OTHER_REALM, "[UNCERTAINTY]", fails="is not available")
def default_realm_not_offered(world):
    world.cloud.set_realms("postgres", [OTHER_REALM])
    world.postgres(startup_configuration=None)


@silent("realm-not-offered")
def second_realm(world):
    world.postgres(realm=OTHER_REALM)


@fires("vdc-over-capacity", "error", "has 16 vCPU, and at least 17", "cpu_allocated", fails="Not enough resources")
def two_machines_over_a_new_vdc(world):
    world.network()
    world.machine("one", vm_cpu=8)
    world.machine("two", vm_cpu=9)


@fires("vdc-over-capacity", "error", "has 32 GB of RAM, and at least 40", fails="Not enough resources")
def cluster_that_grows_out_of_its_vdc(world):
    world.stand()
    world.add(VDC, cpu_allocated=40)
    world.applied()
    world.add(CLUSTER, worker_configuration=workers(4))


@fires("vdc-over-capacity", "warning", "has 8 vCPU, and at least 12", fails="Not enough resources")
def vdc_that_shrinks_under_its_cluster(world):
    world.stand()
    world.applied()
    world.add(VDC, cpu_allocated=8)


@silent("vdc-over-capacity")
def autoscaling_nodes_that_just_fit(world):
    world.stand()
    world.add(CLUSTER, worker_configuration=workers(9, autoscale=True, autoscaleMin=3, autoscaleMax=9))


@silent("vdc-over-capacity")
def machine_that_shrinks_in_a_vdc_that_stays_too_small(world):
    world.network()
    world.machine(vm_cpu=16)
    world.applied()
    world.cloud.change("vdc", {"cpuAllocated": 4})
    world.add(VDC, cpu_allocated=4)
    world.add(VM, vm_cpu=8)


@fires("bucket-quota-exceeded", "error", "3 buckets exceed the quota of 2", fails="maxBucketsPerUser")
def bucket_over_a_live_quota(world):
    world.cloud.change("my-s3", {"maxBucketsPerUser": 2})
    world.cloud.seed_many("s3bucket", 2, "old")
    world.bucket()


@fires("bucket-quota-exceeded", "error", "nubes_s3_quota", fails="maxBucketsPerUser")
def buckets_over_a_planned_quota(world):
    account = world.add("nubes_s3.own", resource_name="own", display_name="Example")
    world.add("nubes_s3_quota.own", s3_uid=account, max_buckets_per_user=1)
    for name in ("one", "two"):
        world.bucket(name, s3_user_uid=account, depends_on=["nubes_s3_quota.own"])


@silent("bucket-quota-exceeded")
def last_bucket_of_the_quota_beside_another_account(world):
    world.cloud.change("my-s3", {"maxBucketsPerUser": 2})
    world.cloud.seed("s3bucket", "old")
    world.cloud.seed_many("s3bucket", 2, "foreign", {"s3UserUid": world.cloud.seed("s3", "other")})
    world.bucket()


def _mariadb(world, disk, version):
    world.add(
        "nubes_mariadb.db",
        resource_name="db",
        access_configuration={"master_ip_space": "no-needed"},
        backup_configuration={"s3_uid": "my-s3"},
        cluster_configuration={"disk": disk},
        mariadb_configuration={"version": version},
    )


@fires("value-cannot-shrink", "error", "cluster_configuration.disk can only grow", "It is 100", fails="can only grow")
def smaller_disk(world):
    _mariadb(world, 100, "9.4.0")
    world.applied()
    _mariadb(world, 20, "9.4.0")


@fires("value-cannot-shrink", "error", "version can only grow", fails="can only grow")
def adoption_with_an_older_version(world):
    _mariadb(world, 20, "9.4.0")
    world.applied()
    world.state.clear()
    _mariadb(world, 20, "8.4.0")
    world.add("nubes_mariadb.db", adopt_existing_on_create=True)


@silent("value-cannot-shrink")
def larger_disk_and_newer_version(world):
    _mariadb(world, 20, "8.4.0")
    world.applied()
    _mariadb(world, 100, "9.4.0")


# Chains.


@fires(
    "cluster-needs-balancer",
    "error",
    'chain: nubes_k8s_sthutrval_cluster "main-cluster" -> nubes_vc_nsxt "edge"',
    'fix: Set need_enable_avi = true on nubes_vc_nsxt "edge"',
    fails="needEnableAVI",
)
def balancer_off(world):
    world.stand()
    world.add(EDGE, need_enable_avi=False)


@fires("cluster-needs-balancer", "error", "in a nubes_vc_nsxt_network", fails="needEnableAVI")
def balancer_off_on_an_edge_of_the_account(world):
    seed_stand(world.cloud, "old", cluster=False)
    world.cloud.change("old-edge", {"needEnableAVI": False})
    world.cluster(vdc="old-vdc", edge="old-edge")


@fires("cluster-needs-balancer", "warning", "it stops working")
def balancer_turned_off_under_a_cluster(world):
    world.stand()
    world.applied()
    world.add(EDGE, need_enable_avi=False)


@silent("cluster-needs-balancer")
def balancer_turned_on_by_a_modifier(world):
    world.stand()
    world.add(EDGE, need_enable_avi=None, virtual_services_count=None)
    world.add("nubes_vc_nsxt_network.main", nsxt_uid=Ref(EDGE), need_enable_avi=True, virtual_services_count=3)
    world.add(CLUSTER, depends_on=[SNAT, "nubes_vc_nsxt_network.main"])


@fires("cluster-needs-virtual-services", "error", "Set virtual_services_count = 3", fails="virtualServicesCount")
def two_virtual_services(world):
    world.stand()
    world.add(EDGE, virtual_services_count=2)


@silent("cluster-needs-virtual-services")
def few_virtual_services_and_no_cluster(world):
    world.network()
    world.applied()
    world.add(EDGE, virtual_services_count=1)


@fires("cluster-needs-snat", "warning", "Add a nubes_vc_nsxt_snat", fails="SNAT")
def no_snat(world):
    world.stand()
    world.remove(SNAT)
    world.add(CLUSTER, depends_on=[ALLOCATION])


@fires("cluster-needs-snat", "error", "nubes_vc_nsxt_snat on", fails="SNAT")
def snat_written_as_off(world):
    world.stand()
    world.add(SNAT, ip_space_name="no-needed")


@fires("cluster-needs-snat", "warning", "keep_on_destroy = true")
def snat_removed_under_a_cluster(world):
    world.stand()
    world.applied()
    world.remove(SNAT)


@silent("cluster-needs-snat")
def snat_of_an_edge_of_the_account(world):
    seed_stand(world.cloud, "old", cluster=False)
    world.cluster(vdc="old-vdc", edge="old-edge")


@fires("cluster-needs-addresses", "error", '2 in "internet-ipv4-v1"', "by 1", fails="The cluster needs 3")
def two_addresses(world):
    world.network(addresses=2)
    world.cluster()


@silent("cluster-needs-addresses")
def three_addresses_over_two_spaces(world):
    world.cloud.change("my-org", {"vIPConfigure": [{"name": "other-space", "count": 1}]})
    world.network(addresses=2)
    world.cluster()


@fires("cluster-needs-own-vdc", "error", 'also holds nubes_k8s_sthutrval_cluster "', fails="one cluster per vDC")
def two_new_clusters_in_one_vdc(world):
    world.network(addresses=5)
    world.add(VDC, cpu_allocated=40, mem_allocated=80)
    world.cluster("one")
    world.cluster("two")


@fires("cluster-needs-own-vdc", "error", '"old-cluster"', fails="one cluster per vDC")
def vdc_with_a_suspended_cluster(world):
    seed_stand(world.cloud, "old")
    world.cloud.change("old-cluster", status="suspended")
    world.cloud.change("old-org", {"vIPConfigure": [{"name": IP_SPACE, "count": 5}]})
    world.cluster(vdc="old-vdc", edge="old-edge")


@silent("cluster-needs-own-vdc")
def cluster_in_another_vdc(world):
    seed_stand(world.cloud, "old")
    world.stand()


@fires("ip-space-not-allocated", "error", '"internet-ipv6"', '3 in "internet-ipv4-v1"', fails="is not allocated")
def snat_on_another_space(world):
    world.network()
    world.add(SNAT, ip_space_name="internet-ipv6")


@fires("ip-space-not-allocated", "warning", "depends_on", fails="is not allocated")
def snat_with_no_allocation(world):
    world.network()
    world.remove(ALLOCATION)


@silent("ip-space-not-allocated")
def space_that_the_organization_has_already(world):
    world.cloud.change("my-org", {"vIPConfigure": [{"name": IP_SPACE, "count": 1}]})
    world.network()
    world.remove(ALLOCATION)


@fires("addresses-below-use", "error", "about 2 are in use", fails="no free address")
def machine_with_no_address_left(world):
    world.network(addresses=1)
    world.machine(ip_space_name=IP_SPACE)


@fires("addresses-below-use", "error", "about 4 are in use", fails="2 free")
def cluster_with_one_address_left(world):
    world.network()
    world.machine(ip_space_name=IP_SPACE)
    world.applied()
    world.cluster()


@fires("addresses-below-use", "warning", "about 3 are in use", fails="below the addresses in use")
def count_lowered_under_a_cluster(world):
    world.stand()
    world.applied()
    world.add(ALLOCATION, vip_configure=allocation(2))


@silent("addresses-below-use")
def count_lowered_to_the_use(world):
    world.network(addresses=5)
    world.machine(ip_space_name=IP_SPACE)
    world.applied()
    world.add(ALLOCATION, vip_configure=allocation(2))


@fires("field-owned-twice", "error", "virtual_services_count has two owners", "each apply undoes the last")
def edge_and_modifier_disagree(world):
    world.network()
    world.add("nubes_vc_nsxt_network.main", nsxt_uid=Ref(EDGE), virtual_services_count=4)


@fires("field-owned-twice", "warning", "Once they differ")
def two_modifiers_agree(world):
    world.network()
    world.add("nubes_vc_nsxt_snat.again", nsxt_uid=Ref(EDGE), ip_space_name=IP_SPACE, depends_on=[SNAT])


@fires("field-owned-twice", "warning", "records has two owners")
def whole_zone_and_one_record(world):
    records = json.dumps([{"recordType": "A", "recordName": "www", "recordInput": "192.0.2.1", "recordTTL": 3600}])
    zone = world.add("nubes_zones_v2.main", resource_name="zone", zone_name="example.com", records=records)
    world.add("nubes_zones_v2_record.a", zones_v2_id=zone, record_name="api", record_input='[{"record": "192.0.2.2"}]')


@silent("field-owned-twice")
def modifiers_of_other_fields_and_other_entries(world):
    world.network()
    world.add("nubes_vc_nsxt_network.main", nsxt_uid=Ref(EDGE), qos_profile="fast")
    more = {"organization": "my-org", "vip_configure": allocation(1, "other-space"), "depends_on": [EDGE]}
    world.add("nubes_vc_org_ip_allocation.more", **more)


@fires("destroy-under-dependants", "warning", 'nubes_vapp "foreign"', "keep_on_destroy", fails="it is in use by")
def edge_under_a_foreign_vapp(world):
    world.network()
    world.remove(SNAT, ALLOCATION)
    world.applied()
    world.cloud.seed("vapp", "foreign", {"nsxtUid": "edge", "vdcUid": "vdc"})
    world.remove(EDGE)


@fires("destroy-under-dependants", "error", "even suspended", fails="it is in use by")
def edge_under_a_vapp_that_is_only_frozen(world):
    world.network()
    world.machine()
    world.applied()
    world.remove(VM, VAPP, SNAT, ALLOCATION, EDGE)
    world.state = dict(reversed(world.state.items()))


@silent("destroy-under-dependants")
def edge_whose_vapp_is_gone(world):
    world.network()
    world.remove(SNAT, ALLOCATION)
    world.applied()
    world.cloud.seed("vapp", "gone", {"nsxtUid": "edge", "vdcUid": "vdc"}, status="deleted")
    world.remove(EDGE)
