"""Rules of applications, the secret store and the LLM service."""

from nubes.emulator.rules.registry import Change, rule
from nubes.emulator.services import FLASK, HARBOR, LLM, LUCEE, NEXTCLOUD, NODEJS, OPENBAO

_REALM = "startupConfiguration.resourceRealm"


@rule("gitPath starts with https://.", FLASK, LUCEE, NODEJS, on="create modify")
def git_over_https(change: Change) -> str | None:
    path = change.get("appConfiguration.gitPath")
    return "gitPath: only https:// repositories can be cloned" if path and not path.startswith("https://") else None


@rule("Harbor on S3 needs s3Uid.", HARBOR, on="create")
def harbor_storage(change: Change) -> str | None:
    return "pvType s3 requires s3Uid" if change.get("pvType") == "s3" and not change.get("s3Uid") else None


@rule("Nextcloud's PostgreSQL and Redis are in its realm.", NEXTCLOUD, on="create")
def nextcloud_realm(change: Change) -> str | None:
    for code in ("psqlUid", "redisUid"):
        store = change.follow(f"startupConfiguration.{code}")
        if store and store.get(_REALM) != change.get(_REALM):
            return f"{code}: '{store.name}' is in realm {store.get(_REALM)}, not {change.get(_REALM)}"
    return None


@rule("Nextcloud's PostgreSQL has sslRequired off, and no user or database `nextcloud`.", NEXTCLOUD, on="create")
def nextcloud_database(change: Change) -> str | None:
    if not (postgres := change.follow("startupConfiguration.psqlUid")):
        return None
    if postgres.get("postgresConfiguration.sslRequired"):
        return f"PostgreSQL '{postgres.name}' must have sslRequired false"
    if any("nextcloud" in postgres.items(subresource) for subresource in ("user", "database")):
        return f"PostgreSQL '{postgres.name}' has a user or database named nextcloud"
    return None


@rule(
    "Nextcloud is backed up while suspended, and recovered to another domain.", NEXTCLOUD, on="create_backup recovery"
)
def nextcloud_backup(change: Change) -> str | None:
    if change.spec.name == "create_backup":
        return None if change.instance.status == "suspended" else "create_backup needs a suspended instance"
    same = change.values.get("accessConfiguration", {}).get("domain") == change.get("accessConfiguration.domain")
    return "recovery builds a new instance, which needs another domain" if same else None


@rule("A secret needs its KV engine and at least one entry.", OPENBAO, on="create_secrets update_secrets")
def secret_in_engine(change: Change) -> str | None:
    if (engine := change.values.get("kvName")) not in change.instance.items("kv"):
        return f"kvName: engine '{engine}' does not exist. Make it with create_kv first"
    return None if change.values.get("secretData") else "secretData needs at least one entry"


@rule("An account has one LLM organisation.", LLM, on="create")
def one_llm_organisation(change: Change) -> str | None:
    other = next(iter(change.others(LLM)), None)
    return f"The account already has the organisation '{other.name}'" if other else None


@rule("An API key stays in an existing team, within that team's limits.", LLM, on="create_secrets update_secrets")
def key_within_team(change: Change) -> str | None:
    name = change.values.get("teamName", "")
    if (team := change.instance.items("team").get(name)) is None:
        return f"teamName: team '{name}' does not exist. Make it with create_team first"
    key = change.instance.items("secrets").get(change.values.get("keyName", ""), {})
    if change.spec.name == "update_secrets" and key.get("teamName", name) != name:
        return "A key cannot move to another team"
    for limit in ("rpmLimit", "tpmLimit"):
        if limit in team and change.values.get(limit, 0) > team[limit]:
            return f"{limit} {change.values[limit]} exceeds that of team '{name}', {team[limit]}"
    return None
