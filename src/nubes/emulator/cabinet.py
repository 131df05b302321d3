"""What a person does to the account outside the API client: seeding, edits and jobs of their own."""

import json
from collections.abc import Iterable
from typing import Any

from nubes.catalog.model import Operation, Param, Service
from nubes.catalog.resource_types import SubresourceType
from nubes.common.messages import tr
from nubes.emulator import effects, params, subresources
from nubes.emulator.account import Account, Instance, Params, Status
from nubes.emulator.errors import BadValue, ControlError, JobFailed, unknown
from nubes.emulator.faults import Fault
from nubes.emulator.jobs import Job, Jobs
from nubes.emulator.wire import Call


class Cabinet:
    def __init__(self, account: Account, jobs: Jobs) -> None:
        self._account, self._jobs = account, jobs

    def service(self, name_or_id: str | int) -> Service:
        catalog = self._account.catalog
        if not (service := catalog.find_service(name_or_id)):
            raise unknown(
                tr('There is no service "{name}".', name=name_or_id),
                name_or_id,
                (service.name for service in catalog.services.values()),
            )
        return service

    def operation(self, service: Service, name: str) -> Operation:
        if not (spec := service.operation(name)):
            problem = tr('There is no {service} operation "{name}".', service=service.name, name=name)
            raise unknown(problem, name, (each.name for each in service.platform_operations))
        return spec

    def instance(self, name_or_uid: str, service_id: int | None = None) -> Instance:
        """Finds an instance. A name means the instance that is not deleted, else the last deleted one."""
        if instance := self._account.find(name_or_uid):
            return instance
        named = [each for each in self._account.named(name_or_uid) if service_id in (None, each.service_id)]
        found = [each for each in named if each.status != "deleted"] or named[-1:]
        if not found:
            raise unknown(
                tr('There is no instance "{name}".', name=name_or_uid),
                name_or_uid,
                (each.name for each in self._account.instances.values()),
            )
        if len(found) > 1:
            uids = ", ".join(each.uid for each in found)
            raise ControlError(
                tr('Several instances are named "{name}". Give one of their uids: {uids}.', name=name_or_uid, uids=uids)
            )
        return found[0]

    def seed(self, service: Service, name: str, given: Params, status: Status, uid: str | None) -> Instance:
        account = self._account
        if uid is not None and (not params.UUID.fullmatch(uid) or account.find(uid)):
            raise ControlError(tr('"{uid}" is not a UUID, or is taken. Give another, or leave uid out.', uid=uid))
        instance = Instance((uid or account.new_uid()).lower(), name, service.id, account.now())
        create = self.operation(service, "create")
        values = self._decoded(_forms(service), given)
        filled = params.with_defaults(account, create, None, params.merged(self._examples(create.params), values))
        account.add(instance)
        if status != "draft":
            account.set_params(instance, effects.initial_params(instance) | params.overwrite(filled, create, filled))
        account.set_status(instance, status)
        return instance

    def _examples(self, specs: Iterable[Param]) -> Params:
        """A value for each required parameter that has no default. A reference takes the first instance that fits."""
        values: Params = {}
        for param in specs:
            if param.is_object:
                if param.required:
                    values[param.code] = self._examples(param.fields)
            elif param.ref and param.required:
                if target := next(self._account.existing(param.ref), None):
                    values[param.code] = target.uid
            elif param.required and not param.has_default:
                example = param.example or next(iter(param.values), "")
                if example:
                    values[param.code] = params.decode(param, example)
        return values

    def patched(self, instance: Instance, changes: Params) -> Params:
        """The parameters of `instance`, with `changes` laid over them."""
        forms = _forms(self._account.service(instance))
        decoded = self._decoded(forms, changes)
        result = params.merged(instance.params, decoded)
        # A map with free keys is one value, so it is replaced whole.
        free = {param.code for form in forms for param in form.params if not param.fields}
        return result | {code: value for code, value in decoded.items() if code in free and value is not None}

    def _decoded(self, forms: list[Operation], given: Params) -> Params:
        return self._decode_fields([param for form in forms for param in form.params], as_json(given), "")

    def _decode_fields(self, known: list[Param], given: Params, within: str) -> Params:
        decoded = {}
        for code, value in given.items():
            specs = [param for param in known if param.code == code]
            if not specs:
                path = within + code
                raise unknown(
                    tr('There is no parameter "{name}".', name=path),
                    path,
                    dict.fromkeys(within + param.code for param in known),
                )
            if specs[0].type == "map-fixed" and specs[0].fields and isinstance(value, dict):
                fields = [field for param in specs for field in param.fields]
                decoded[code] = self._decode_fields(fields, value, f"{code}.")
                continue
            if specs[0].ref and value and not params.UUID.fullmatch(str(value)):
                value = self.instance(str(value), specs[0].ref).uid
            try:
                decoded[code] = params.decode(specs[0], value, within)
            except BadValue as error:
                raise ControlError(str(error)) from None
        return decoded

    def subresource_type(self, parent: Instance, name: str) -> SubresourceType:
        types = self._account.subresource_types(parent.service_id)
        if name not in types:
            service = self._account.service(parent)
            problem = tr('There is no {service} subresource "{name}".', service=service.name, name=name)
            raise unknown(problem, name, types)
        return types[name]

    def add_subresource(self, parent: Instance, name: str, given: Params) -> None:
        spec = self.subresource_type(parent, name).operations["create"]
        values = params.merged(self._examples(spec.params), self._decoded([spec], given))
        try:
            subresources.run(self._account, parent, spec, params.with_defaults(self._account, spec, None, values))
        except JobFailed as error:
            raise ControlError(str(error)) from None

    def change_subresource(self, parent: Instance, name: str, key: str, changes: Params | None) -> None:
        """Changes a subresource or, without `changes`, removes it."""
        subresource = self.subresource_type(parent, name)
        if subresources.is_record(subresource):
            self._change_record(parent, key, changes)
            return
        items = parent.items(name)
        if key not in items:
            raise unknown(tr('There is no {subresource} "{name}".', subresource=name, name=key), key, items)
        if changes is None:
            subresources.remove(parent, subresource, key)
            return
        changes = dict(changes)
        if "password" in changes and "password" not in subresource.attributes:
            parent.passwords[key] = changes.pop("password")
        items[key] = params.merged(items[key], self._decoded(list(subresource.operations.values()), changes))

    def _change_record(self, zone: Instance, key: str, changes: Params | None) -> None:
        records = zone.params.get("records", [])
        names = [subresources.record_name(zone, record["recordName"]) for record in records]
        chosen_name = subresources.record_name(zone, key)
        if chosen_name not in names:
            raise unknown(tr('There is no record "{name}".', name=key), key, names)
        pairs = [(record, name == chosen_name) for record, name in zip(records, names, strict=True)]
        if changes is None:
            records = [record for record, chosen in pairs if not chosen]
        else:
            records = [record | changes if chosen else record for record, chosen in pairs]
        self._account.set_params(zone, self.patched(zone, {"records": records}))

    def start_job(self, instance: Instance, name: str, changes: Params, seconds: float | None, hold: bool) -> Job:
        """Starts a job as the cabinet's form does: it sends the current values, with `changes` laid over them."""
        spec = self.operation(self._account.service(instance), name)
        if instance.uid in self._jobs.active:
            raise ControlError(tr('"{name}" is busy with another job. Finish that one first.', name=instance.name))
        if not effects.is_available(self._account, instance, name):
            raise ControlError(
                tr(
                    '"{name}" has the status {status}, and does not offer {operation} now.',
                    name=instance.name,
                    status=instance.status,
                    operation=name,
                )
            )
        current: dict[str, Any] = {} if spec.subresource else {p.code: instance.get(p.code) for p in spec.params}
        values = params.merged(params.merged({}, current), self._decoded([spec], changes))
        operation = self._jobs.open(instance, spec)
        operation.foreign, operation.values = True, params.with_defaults(self._account, spec, None, values)
        operation.texts = {code: params.as_text(value) for code, value in operation.values.items()}
        return self._jobs.submit(operation, seconds=seconds, outcome="hold" if hold else None)

    def interfere(self, fault: Fault, call: Call) -> None:
        """Starts the job of a foreign_job fault."""
        instance = self.instance(fault.instance) if fault.instance else self._subject(call)
        offered = [spec.name for spec in effects.available(self._account, instance)]
        harmless = ("modify",) if fault.params else ("reconcile", "modify", "restart")
        name = fault.operation or next((name for name in harmless if name in offered), "modify")
        seconds = max(self._account.platform.job_seconds, 1) if fault.seconds is None else fault.seconds
        self.start_job(instance, name, fault.params, seconds, hold=False)

    def _subject(self, call: Call) -> Instance:
        for match in params.UUID.finditer(f"{call.path} {call.text}"):
            operation = self._jobs.operations.get(match[0].lower())
            instance = operation.instance if operation else self._account.find(match[0])
            if instance:
                return instance
        raise ControlError(
            tr("{method} {path} is about no instance. Give the fault an instance.", method=call.method, path=call.path)
        )


def as_json(value: Any) -> Any:
    """A copy that can be served. YAML and Python can also give dates, sets and loops."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ControlError(tr("Values must be plain JSON: {error}.", error=error)) from None


def _forms(service: Service) -> list[Operation]:
    return [form for name in ("create", "modify") if (form := service.operation(name))]
