"""Rules of databases, queues and object storage."""

from nubes.emulator.account import Params
from nubes.emulator.rules.registry import Change, rule
from nubes.emulator.services import BUCKET, CLICKHOUSE, KAFKA, MARIADB, MONGODB, POSTGRES

_RESERVED = {
    (POSTGRES, "username"): ("admin", "postgres", "standby"),
    (MARIADB, "username"): ("root", "healthcheck", "mariadb.sys"),
    (MARIADB, "dbName"): ("mysql", "sys", "information_schema", "performance_schema"),
}


@rule("An S3 user has at most maxBucketsPerUser buckets.", BUCKET, on="create")
def bucket_quota(change: Change) -> str | None:
    owner = change.follow("s3UserUid")
    quota = owner.get("maxBucketsPerUser") if owner else None
    if owner and quota and len(change.account.dependants(owner, BUCKET)) >= quota:
        return f"TooManyBuckets: '{owner.name}' has reached its quota of {quota} (maxBucketsPerUser)"
    return None


@rule("System users and databases cannot be made.", POSTGRES, MARIADB, on="create_user create_database")
def reserved_names(change: Change) -> str | None:
    for code, value in change.values.items():
        if value in _RESERVED.get((change.instance.service_id, code), ()):
            return f"{code} '{value}' is reserved"
    return None


@rule("A database's owner must exist, and stays while it owns one.", POSTGRES, on="create_database delete_user")
def database_owner(change: Change) -> str | None:
    if (owner := change.values.get("dbOwner")) and owner not in change.instance.items("user"):
        return f"dbOwner: role '{owner}' does not exist. Make it with create_user first"
    user = change.values.get("username")
    owned = [name for name, item in change.instance.items("database").items() if user and item.get("dbOwner") == user]
    return f"User '{user}' owns the database {', '.join(owned)}, and cannot be deleted" if owned else None


def _granted(user: Params) -> list[str]:
    return [name for entry in user.get("dbName") or [] for name in entry.values()]


@rule("A user's databases must exist.", MARIADB, CLICKHOUSE, on="create_user")
def user_databases(change: Change) -> str | None:
    absent = [name for name in _granted(change.values) if name not in change.instance.items("database")]
    return f"dbName: database '{absent[0]}' does not exist. Make it with create_database first" if absent else None


@rule("A database with a user attached is not deleted.", MARIADB, on="delete_database")
def database_in_use(change: Change) -> str | None:
    name = change.values.get("dbName")
    users = [user for user, item in change.instance.items("user").items() if name in _granted(item)]
    return f"Database '{name}' is in use by {', '.join(users)}" if users else None


@rule("mTLS needs sslRequired, and durationServer at most durationCA.", POSTGRES, on="create modify")
def mutual_tls(change: Change) -> str | None:
    mtls = change.get("mtlsConfiguration") or {}
    if mtls.get("type", "off") != "off" and not change.get("postgresConfiguration.sslRequired"):
        return f"mTLS type {mtls['type']} needs sslRequired"
    if mtls.get("durationServer", 0) > mtls.get("durationCA", float("inf")):
        return "mtlsConfiguration: durationServer exceeds durationCA"
    return None


@rule("A backup needs an S3 instance.", POSTGRES, on="create_backup")
def backup_storage(change: Change) -> str | None:
    return None if change.get("backupConfiguration.s3Uid") else "Backups need backupConfiguration.s3Uid"


@rule("The autoscale quota is at least the disk.", MARIADB, on="create modify")
def autoscale_quota(change: Change) -> str | None:
    quota, disk = change.get("autoscaleConfiguration.quota"), change.get("clusterConfiguration.disk")
    if change.get("autoscaleConfiguration.enabled") and quota and disk and quota < disk:
        return f"autoscaleConfiguration.quota {quota} is below the disk, {disk}"
    return None


@rule("A backup's name is a valid name of a Kubernetes object.", MONGODB, on="create_backup")
def backup_name(change: Change) -> str | None:
    name = change.values.get("backupName", "")
    is_valid = name == name.strip("-") and len(name) <= 253
    return None if is_valid else f"backupName '{name}' is not a valid Kubernetes name"


@rule("A rollback needs its backup.", MONGODB, on="rollback")
def rollback_backup(change: Change) -> str | None:
    name = change.values.get("backupName")
    return None if name in change.instance.items("backup") else f"backup '{name}' не найден (not found)"


@rule(
    "Partitions only grow, up to 100 a broker and replica; a replica needs a broker.",
    KAFKA,
    on="create_topic modify_topic",
)
def topic_limits(change: Change) -> str | None:
    topics, name = change.instance.items("topic"), change.values.get("nameTopic", "")
    old = topics.get(name, {}) if change.spec.name == "modify_topic" else {}
    new, brokers = old | change.values, change.get("clusterConfiguration.replicas") or 1
    replicas, partitions = new.get("replicas", 1), new.get("partitions", 1)
    if partitions < old.get("partitions", 0):
        return f"partitions can only grow: topic '{name}' has {old['partitions']}"
    if replicas > brokers:
        return f"Replication factor {replicas} is larger than the number of brokers, {brokers}"
    if sum(topic.get("partitions", 0) for topic in (topics | {name: new}).values()) > 100 * brokers * replicas:
        return f"The cluster takes at most {100 * brokers * replicas} partitions"
    return None


@rule("A user's topic is a full name or `*`.", KAFKA, on="create_user modify_user")
def topic_pattern(change: Change) -> str | None:
    topic = change.values.get("nameTopic", "*")
    return f"nameTopic '{topic}' is a pattern: give a full name or *" if "*" in topic and topic != "*" else None
