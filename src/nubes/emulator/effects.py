"""Which operations an instance offers, and what each does to it."""

from nubes.catalog.model import Operation
from nubes.emulator import outputs, params, rules, services, subresources
from nubes.emulator.account import Account, Instance, Params, Status
from nubes.emulator.errors import JobFailed
from nubes.emulator.rules import topology

_STATUS_AFTER: dict[str, Status] = {
    "create": "running", "modify": "running", "resume": "running", "suspend": "suspended", "delete": "deleted",
}  # fmt: skip
# What an app makes for itself in the PostgreSQL that it is given: the reference, the user and the database.
_OWN_DATABASE = {
    services.NEXTCLOUD: ("startupConfiguration.psqlUid", "nextcloud", "nextcloud"),
    services.GITEA: ("psqlUid", "techgitea", "gitea"),
}


def available(account: Account, instance: Instance) -> list[Operation]:
    service = account.service(instance)
    delete_when = account.switches["delete_when"] if service.operation("suspend") else "catalogue"

    def offered(name: str) -> bool:
        if not instance.exists or name == "create":
            return instance.status == "draft" and name == "create"
        suspended = instance.status == "suspended"
        if name == "delete":
            return delete_when == "catalogue" or suspended == (delete_when == "suspended")
        return suspended == (name == "resume") or (service.id, name) == (services.NEXTCLOUD, "create_backup")

    return [operation for operation in service.platform_operations if offered(operation.name)]


def is_available(account: Account, instance: Instance, name: str) -> bool:
    return any(operation.name == name for operation in available(account, instance))


def complete(account: Account, instance: Instance, spec: Operation, sent: Params) -> Params:
    """The values that the job will use. Fails if a required one is missing."""
    create = account.service(instance).operation("create") if spec.subresource is None else None
    values = params.with_defaults(account, spec, create, sent)
    if absent := params.missing(spec, create, sent, values, demand=account.switches["defaults"] == "demanded"):
        raise JobFailed(f"Не заполнены обязательные параметры (required, but not set): {', '.join(absent)}")
    return values


def perform(account: Account, instance: Instance, spec: Operation, sent: Params) -> None:
    """Carries an operation out, or fails with nothing changed."""
    if not is_available(account, instance, spec.name):
        raise JobFailed(f"Operation {spec.name} is not available for an instance that is {instance.status}")
    values = complete(account, instance, spec, sent)
    demands_text = spec.name == "create" and account.switches["unset_text"] == "demanded"
    if demands_text and (code := next(params.unsent_text(spec, sent), None)):
        raise JobFailed(f"key [{code.upper()}] doesn't exist")
    after = instance.params
    if spec.name in ("create", "modify", "redeploy"):
        after = params.overwrite(after, spec, values)
        if instance.service_id == services.ORG:
            after = topology.with_bound_spaces(account, instance, after)
    elif spec.name == "reconcile" and instance.unreconciled is not None:
        after = instance.unreconciled
    rules.enforce(rules.Change(account, instance, spec, values, after))

    if spec.subresource:
        subresources.run(account, instance, spec, values)
    elif after is not instance.params:
        instance.unreconciled = None
        account.set_params(instance, initial_params(instance) | after)
    if spec.name == "create" and instance.service_id in _OWN_DATABASE:
        _make_own_database(account, instance)
    if spec.name == "delete" and instance.service_id == services.VAPP:
        for machine in account.dependants(instance, services.VM):
            account.set_status(machine, "deleted")
    if spec.name in _STATUS_AFTER:
        account.set_status(instance, _STATUS_AFTER[spec.name])


def initial_params(instance: Instance) -> Params:
    """The keys that state.params has although nobody sent them."""
    if instance.service_id == services.S3:
        return {"userName": outputs.s3_user(instance)}
    if instance.service_id == services.ORG:
        return {"vIPConfigure": []}
    if instance.service_id == services.ZONE:
        return {"records": []}
    return {}


def _make_own_database(account: Account, app: Instance) -> None:
    reference, user, database = _OWN_DATABASE[app.service_id]
    if postgres := account.find(app.get(reference)):
        postgres.items("user").setdefault(user, {"username": user, "role": "ddl_user", "mtlsAccess": False})
        postgres.items("database").setdefault(database, {"dbName": database, "dbOwner": user})
        postgres.passwords.setdefault(user, account.letters(20))
