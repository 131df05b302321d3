"""The configurations that are measured. The tests assert request counts on these same ones."""

from nubes.emulator.control import Control

STORAGE = "storage"


def buckets(count: int, s3_uid: str, *, prefix: str = "bucket") -> str:
    return f"""
        resource "nubes_s3bucket" "{prefix}" {{
          count         = {count}
          resource_name = "{prefix}-${{count.index + 1}}"
          bucket_name   = "{prefix}-${{count.index + 1}}"
          s3_user_uid   = "{s3_uid}"

          adopt_existing_on_create = {str(prefix == "bucket").lower()}
        }}
    """


def seed_storage(control: Control) -> str:
    return control.seed("s3", STORAGE)


def existing_buckets(control: Control, count: int) -> str:
    """Seeds them, and gives the configuration that adopts them."""
    uid = seed_storage(control)
    for number in range(1, count + 1):
        control.seed("s3bucket", f"bucket-{number}", {"bucketName": f"bucket-{number}", "s3UserUid": uid})
    return buckets(count, uid)


def new_buckets_in_a_full_account(control: Control) -> str:
    """Twenty creates among 1,000 instances, of which 100 are buckets."""
    uid = seed_storage(control)
    control.seed_many("s3bucket", 100, "old")
    control.seed_many("dummy", 899, "other")
    return buckets(20, uid, prefix="new")


def postgres_with_subresources(control: Control) -> str:
    """One server, 50 users and 50 databases, seeded. The configuration adopts them."""
    seed_storage(control)
    users = [{"username": f"user{number}", "role": "ddl_user"} for number in range(50)]
    databases = [{"dbName": f"db{number}", "dbOwner": f"user{number}"} for number in range(50)]
    access = {"accessConfiguration": {"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}}
    control.seed("postgres", "orders", access, subresources={"user": users, "database": databases})
    return """
        resource "nubes_postgres" "main" {
          resource_name            = "orders"
          adopt_existing_on_create = true
          access_configuration     = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
          backup_configuration     = { s3_uid = "storage" }
        }

        resource "nubes_postgres_user" "each" {
          count                    = 50
          postgres_id              = nubes_postgres.main.id
          username                 = "user${count.index}"
          role                     = "ddl_user"
          adopt_existing_on_create = true
        }

        resource "nubes_postgres_database" "each" {
          count                    = 50
          postgres_id              = nubes_postgres.main.id
          db_name                  = "db${count.index}"
          db_owner                 = nubes_postgres_user.each[count.index].username
          keep_on_destroy          = true
          adopt_existing_on_create = true
        }
    """


def topics(control: Control, count: int, parent: str) -> str:
    """Seeds a Kafka, and gives the configuration that makes topics in it."""
    uid = control.seed("kafka", parent)
    return f"""
        resource "nubes_kafka_topic" "each" {{
          count      = {count}
          kafka_id   = "{uid}"
          name_topic = "topic-${{count.index}}"
          partitions = 1
          replicas   = 1
        }}
    """


def mixed_account(control: Control, size: int) -> None:
    seed_storage(control)
    for service, share in (("s3bucket", 0.5), ("redis", 0.2), ("postgres", 0.1), ("nodejs", 0.1), ("dummy", 0.1)):
        control.seed_many(service, int(size * share), service)
