"""The API's routes. Each takes a call that has passed the gateway."""

import json
import re
from collections.abc import Callable
from typing import Any

import msgspec

from nubes.catalog.model import Operation, Param
from nubes.emulator import effects, outputs, params, services, views
from nubes.emulator.account import Account, Instance
from nubes.emulator.errors import BadValue, JobFailed
from nubes.emulator.jobs import InstanceOperation, Jobs
from nubes.emulator.wire import LEGACY_PREFIX, Call, Reply, json_reply, problem, server_error

_DEFAULT_PAGE_SIZE = 25
_NUMBER = re.compile(r"[0-9]{1,9}")


class Endpoints:
    def __init__(self, account: Account, jobs: Jobs) -> None:
        self._account, self._jobs, self._switches = account, jobs, account.switches
        routes: dict[str, dict[str, Callable[..., Reply]]] = {
            "/instances": {"GET": self._list, "POST": self._add_instance},
            "/instances/*": {"GET": self._read_instance, "DELETE": self._remove_draft},
            "/instances/*/vault/(.+)": {"GET": self._read_secret},
            "/instanceOperations": {"POST": self._add_operation, "GET": self._list_operations},
            "/instanceOperations/default/*": {"GET": self._read_default_form},
            "/instanceOperations/*": {"GET": self._read_operation},
            "/instanceOperations/*/validate-cfs": {"GET": self._validate},
            "/instanceOperations/*/run": {"POST": self._run},
            "/instanceOperationCfsParams": {"GET": self._list_params, "POST": self._set_param, "PUT": self._set_param},
            "/services/*": {"GET": self._read_service},
            "/serviceOperation/*": {"GET": self._read_service_operation},
            "/resourceRealms/available": {"GET": self._read_realms},
        }
        self._routes = [(re.compile(path.replace("*", "([^/]+)")), methods) for path, methods in routes.items()]

    def answer(self, call: Call) -> Reply:
        self._jobs.settle()
        for pattern, methods in self._routes:
            if match := pattern.fullmatch(call.path):
                if call.method not in methods:
                    raise problem(405, f"{call.method} is not allowed on {call.path}")
                return methods[call.method](call, *match.groups())
        raise problem(404, f"No such endpoint: {call.path}")

    def _list(self, call: Call) -> Reply:
        query = call.query
        size = query.get("pageSize", query.get("size") if self._switches["size_param"] == "honoured" else None)
        asked = _DEFAULT_PAGE_SIZE if size is None else _positive("pageSize", size)
        page_size = min(asked, self._account.platform.max_page_size)
        first = (_positive("page", query.get("page", "1")) - 1) * page_size
        service_id = _positive("serviceId", query["serviceId"]) if "serviceId" in query else None
        deleted = {"true": True, "false": False}.get(query.get("isDeleted", "").lower())
        found = self._account.listing(service_id, deleted, query.get("search", ""))
        rows = [_select(call, views.row(self._account, self._jobs, each)) for each in found[first : first + page_size]]
        return json_reply({"total": len(found), "results": rows})

    def _add_instance(self, call: Call) -> Reply:
        body = _body(call, "serviceId", "displayName")
        service_id, name = _positive("serviceId", body["serviceId"]), body["displayName"]
        if service_id not in self._account.catalog.services:
            raise problem(400, f"Service {service_id} does not exist")
        if not isinstance(name, str) or not name.strip() or len(name) > 255:
            raise problem(400, "Invalid format displayName: 1 to 255 characters")
        if any(self._holds_name(other, service_id) for other in self._account.named(name)):
            raise problem(400, f"Instance name '{name}' is not unique")
        uid = self._account.new_uid()
        self._account.add(Instance(uid, name, service_id, self._account.now(), descr=str(body.get("descr") or "")))
        return self._created("instanceUid", uid)

    def _holds_name(self, other: Instance, service_id: int) -> bool:
        scope = self._switches["name_scope"]
        in_scope = scope == "tenant" or (scope == "service" and other.service_id == service_id)
        return in_scope and (other.status != "deleted" or other.holds_name or self._switches["deleted_names"] == "held")

    def _created(self, key: str, uid: str) -> Reply:
        shown = uid.upper() if self._switches["location_case"] == "upper" else uid
        headers = {"Location": f"./{shown}"}
        shape = self._switches["created_body"]
        if shape == "empty":
            return Reply(201, headers=headers)
        return json_reply({key: shown} if shape == "object" else shown, 201, headers)

    def _read_instance(self, call: Call, uid: str) -> Reply:
        return json_reply({"instance": _select(call, views.detail(self._account, self._jobs, self._instance(uid)))})

    def _remove_draft(self, _: Call, uid: str) -> Reply:
        instance = self._instance(uid)
        if (
            instance.status != "draft"
            or uid.lower() in self._jobs.active
            or self._switches["draft_delete"] == "refused"
        ):
            raise problem(422, "Instance deletion disabled when having state")
        self._jobs.drafts.pop(instance.uid, None)
        if self._switches["draft_delete"] == "erases":
            self._account.erase(instance)
        else:
            instance.holds_name = True
            self._account.set_status(instance, "deleted")
        return Reply(204)

    def _read_secret(self, _: Call, uid: str, name: str) -> Reply:
        instance = self._instance(uid)
        secrets = outputs.vault(self._account, instance) if instance.exists else {}
        if name not in secrets:
            raise problem(404, f"Vault field {name} not found")
        return _in_envelope(self._switches["vault_envelope"], name, secrets[name])

    def _add_operation(self, call: Call) -> Reply:
        body = _body(call, "instanceUid", "operation")
        instance, name = self._instance(body["instanceUid"]), str(body["operation"])
        spec = self._account.service(instance).operation(name)
        if not spec or str(body.get("svcOperationId") or spec.id) != str(spec.id):
            raise problem(400, f"Service {instance.service_id} has no operation {name} with this svcOperationId")
        if not effects.is_available(self._account, instance, name):
            raise problem(422, f"Operation {name} is not available for this instance")
        draft = self._jobs.drafts.get(instance.uid)
        if draft and draft.spec.name == name and self._switches["second_draft"] == "conflict":
            raise problem(409, "Operation already exists", {"Location": f"./{draft.uid}"})
        return self._created("instanceOperationUid", self._jobs.open(instance, spec).uid)

    def _list_operations(self, _: Call) -> Reply:
        raise server_error("ERROR: operator does not exist: uuid = character varying")

    def _read_operation(self, call: Call, uid: str) -> Reply:
        operation, fields = self._operation(uid), _fields(call)
        with_form = not fields or "cfsParams" in fields
        if with_form and self._switches["operation_form"] == "broken":
            raise server_error("Error in getResourceRealmConfig")
        document = views.operation_document(self._account, operation)
        if with_form:
            document["cfsParams"] = views.form(self._account, operation.spec, operation)
        if not fields or "state" in fields:
            document["state"] = views.state(self._account, operation.instance)
        return json_reply({"instanceOperation": _select(call, document)})

    def _list_params(self, call: Call) -> Reply:
        operation = self._operation(call.query.get("instanceOperationUid", ""))
        sent = [views.posted(operation, param) for param in operation.spec.params if param.code in operation.texts]
        return json_reply({"results": [_select(call, entry) for entry in sent]})

    def _set_param(self, call: Call) -> Reply:
        body = _body(call, "instanceOperationUid", "svcOperationCfsParamId", "paramValue")
        operation = self._operation(body["instanceOperationUid"])
        param_id, text = body["svcOperationCfsParamId"], body["paramValue"]
        param = next((param for param in operation.spec.params if str(param.id) == str(param_id)), None)
        if not param:
            raise problem(400, f"Operation {operation.spec.id} has no parameter {param_id}")
        if not isinstance(text, str):
            raise problem(400, f"Invalid format {param.code}: paramValue must be a string")
        if operation.job:
            raise problem(422, "The operation is already submitted")
        value = self._decode(operation, param, text)
        repeated = self._switches["param_twice"] if call.method == "POST" and param.code in operation.texts else None
        if repeated == "refused":
            raise problem(400, f"Parameter {param.code} is not unique in this operation")
        if repeated != "ignored":
            operation.texts[param.code] = text
            operation.values.pop(param.code, None)
            if value is not None:
                operation.values[param.code] = value
        if call.method == "PUT":
            return Reply(204)
        return self._created(
            "instanceOperationCfsParamUid", views.posted(operation, param)["instanceOperationCfsParamUid"]
        )

    def _decode(self, operation: InstanceOperation, param: Param, text: str) -> Any:
        try:
            value = params.decode(param, text)
        except BadValue as error:
            raise problem(400, str(error)) from None
        form = "json" if text.lstrip().startswith("[") else "comma"
        if param.comma_form and self._switches["array_form"] not in ("either", form):
            raise problem(400, f"Invalid format array {param.code}:")
        refuses_empty = (
            operation.instance.service_id == services.VM and self._switches["empty_access_list"] == "refused"
        )
        if refuses_empty and param.code == "accessIpList" and value == []:
            raise problem(400, "Invalid format array accessIpList: the pattern needs at least one address")
        refuses_zero = operation.instance.service_id == services.ORG and self._switches["zero_count"] == "refused"
        if refuses_zero and param.code == "vIPConfigure" and any(entry.get("count") == 0 for entry in value):
            raise problem(400, "Invalid format integer > 0 vIPConfigure.count:")
        return value

    def _validate(self, _: Call, uid: str) -> Reply:
        operation = self._operation(uid)
        try:
            effects.complete(self._account, operation.instance, operation.spec, operation.values)
        except JobFailed as error:
            raise problem(400, str(error)) from None
        return json_reply({})

    def _run(self, _: Call, uid: str) -> Reply:
        operation = self._operation(uid)
        if operation.job and (operation.job.finished_at is None or self._switches["run_again"] == "refused"):
            raise server_error("Cannot connect to the orchestrator: the operation is already submitted")
        if operation.instance.uid in self._jobs.active:
            raise problem(422, "Concurrent operations are not allowed on one instance")
        self._jobs.submit(operation)
        if (quirk := self._switches["run_reply"]) != "accepted":
            raise server_error(f"key [{quirk.upper()}] doesn't exist")
        # Clients must ignore this Location, which may name another operation.
        return Reply(201, headers={"Location": f"./{self._account.new_uid().upper()}"})

    def _read_service(self, call: Call, service_id: str) -> Reply:
        self._check_discovery(call)
        service = self._account.catalog.services.get(_positive("svcId", service_id))
        if not service:
            raise problem(404, f"Service {service_id} not found")
        operations = [views.operation_name(operation) for operation in service.platform_operations]
        return json_reply(
            {"svc": _select(call, {"svcId": service.id, "svcShort": service.name, "operations": operations})}
        )

    def _read_service_operation(self, call: Call, operation_id: str) -> Reply:
        self._check_discovery(call)
        return self._read_default_form(call, operation_id)

    def _check_discovery(self, call: Call) -> None:
        if self._switches["discovery"] == "legacy_only" and call.base != LEGACY_PREFIX:
            raise problem(404, f"No such endpoint: {call.path}")

    def _read_default_form(self, call: Call, operation_id: str) -> Reply:
        spec = self._spec(_positive("svcOperationId", operation_id))
        document = views.operation_name(spec) | {"cfsParams": views.form(self._account, spec)}
        return json_reply({"svcOperation": _select(call, document)})

    def _read_realms(self, call: Call) -> Reply:
        service_id, shape = _positive("svcId", call.query.get("svcId", "")), self._switches["realms_reply"]
        if shape == "broken":
            raise server_error("Error in getAvailableResourceRealms")
        if service_id not in self._account.catalog.services:
            raise problem(404, f"Service {service_id} not found")
        realms = self._account.offered_realms(service_id)
        return json_reply({"results": realms if shape == "array" else ",".join(realms)})

    def _instance(self, uid: object) -> Instance:
        if not (instance := self._account.find(_uuid("instanceUid", uid))):
            raise problem(404, f"Instance {uid} not found")
        return instance

    def _operation(self, uid: object) -> InstanceOperation:
        if not (operation := self._jobs.operations.get(_uuid("instanceOperationUid", uid))):
            raise problem(404, f"Operation {uid} not found")
        return operation

    def _spec(self, operation_id: int) -> Operation:
        for service in self._account.catalog.services.values():
            for spec in service.platform_operations:
                if spec.id == operation_id:
                    return spec
        raise problem(404, f"Service operation {operation_id} not found")


def _in_envelope(envelope: str, name: str, secret: Any) -> Reply:
    match envelope:
        case "text":
            return Reply(200, params.as_text(secret).encode(), {"Content-Type": "text/plain;charset=UTF-8"})
        case "string":
            return json_reply(params.as_text(secret))
        case "data" | "record":
            return json_reply({envelope: {"value": secret}})
        case "single_key":
            return json_reply({name: secret})
        case "record_key":
            return json_reply({"record": {name: secret}})
        case "nested":
            return json_reply({"data": {"record": {"data": {"value": secret}}}})
    return json_reply({envelope: secret})


def _body(call: Call, *required: str) -> dict[str, Any]:
    if not call.headers.get("content-type", "").startswith("application/json"):
        raise problem(400, "Content-Type must be application/json")
    try:
        body = msgspec.json.decode(call.text, type=dict[str, Any])
    except (ValueError, RecursionError):
        raise problem(400, "The body is not a JSON object") from None
    for key in required:
        if key not in body:
            raise server_error(f"key [{key.upper()}] doesn't exist")
    return body


def _positive(name: str, value: object) -> int:
    if not _NUMBER.fullmatch(str(value)) or not int(str(value)):
        raise problem(400, f"Invalid format integer > 0 {name}: {json.dumps(value)}")
    return int(str(value))


def _uuid(name: str, value: object) -> str:
    if not params.UUID.fullmatch(str(value)):
        raise problem(400, f"Invalid format uuid {name}:")
    return str(value).lower()


def _fields(call: Call) -> list[str]:
    return [name for name in call.query.get("fields", "").split(",") if name]


def _select(call: Call, document: dict[str, Any]) -> dict[str, Any]:
    fields = _fields(call)
    return {key: document[key] for key in fields if key in document} if fields else document
