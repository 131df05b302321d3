"""The JSON documents of the API."""

import json
import uuid
from datetime import datetime, timedelta, timezone
from typing import Any

from nubes.catalog.model import Operation, Param
from nubes.emulator import effects, outputs
from nubes.emulator.account import Account, Instance
from nubes.emulator.echo import MASK, echo
from nubes.emulator.jobs import STAGES, InstanceOperation, Job, Jobs, status_text
from nubes.emulator.params import default_text
from nubes.emulator.wire import escape

Document = dict[str, Any]

_MOSCOW = timezone(timedelta(hours=3))
_VERBS = {"create": "creating", "modify": "modifying", "suspend": "suspending", "delete": "deleting"}


def timestamp(at: float | None) -> str | None:
    if at is None:
        return None
    return datetime.fromtimestamp(at, _MOSCOW).isoformat(timespec="milliseconds").replace("+03:00", "+0300")


def row(account: Account, jobs: Jobs, instance: Instance) -> Document:
    job = jobs.active.get(instance.uid)
    verbs = account.switches["status_text"] == "verbs"
    last_name, last_uid = instance.last_operation or (None, None)
    return {
        "instanceUid": instance.uid,
        "displayName": instance.name,
        "serviceId": instance.service_id,
        "svc": escape(account.service(instance).service.title),
        "explainedStatus": _VERBS.get(job.operation.spec.name, "Processing")
        if job and verbs
        else status_text(instance),
        "isDeleted": instance.status == "deleted",
        "lastOperation": last_name,
        "lastOperationUid": last_uid,
        "instanceConfigDtCreated": timestamp(instance.created_at),
    }


def detail(account: Account, jobs: Jobs, instance: Instance) -> Document:
    job = jobs.active.get(instance.uid)
    phase = job.phase(account.now()) if job else None
    looks_busy = account.switches["draft_operations"] == "busy" and instance.uid in jobs.drafts
    listed = row(account, jobs, instance)
    document = {key: listed[key] for key in ("instanceUid", "displayName", "serviceId", "explainedStatus", "isDeleted")}
    document |= {
        "descr": instance.descr,
        "isCreated": instance.status != "draft",
        "operationIsPending": phase == "queued" or (looks_busy and not job),
        "operationIsInProgress": phase == "running",
        "availableOperations": [operation_name(operation) for operation in effects.available(account, instance)],
        "state": state(account, instance),
    }
    if instance.stale_text:
        document["explainedStatus"], instance.stale_text = instance.stale_text, None
    if account.switches["is_created"] == "missing":
        del document["isCreated"]
    return document


def state(account: Account, instance: Instance) -> Document | None:
    if instance.status == "draft":
        return None
    forms = (account.service(instance).operation(name) for name in ("create", "modify"))
    return {
        "isSuspended": instance.status == "suspended",
        "isDeleted": instance.status == "deleted",
        "params": echo((param for form in forms if form for param in form.params), instance.params, account.switches),
        "out": outputs.outputs(account, instance),
        "vault": {
            "url": "https://vault.example.invalid",
            "userPath": f"instances/{instance.uid}",
            "fields": list(outputs.vault(account, instance)),
        },
    }


def operation_name(operation: Operation) -> Document:
    return {"svcOperationId": operation.id, "operation": operation.name}


def operation_document(account: Account, operation: InstanceOperation) -> Document:
    job, now = operation.job, account.now()
    phase = job.phase(now) if job else None
    started = job.starts_at if job and phase in ("running", "succeeded", "failed") else None
    finished = job.finished_at if job else None
    successful = job.reported if job else None
    if job and job.late_reads:
        job.late_reads, successful = job.late_reads - 1, None
    return operation_name(operation.spec) | {
        "instanceOperationUid": operation.uid,
        "instanceUid": operation.instance.uid,
        "serviceId": operation.instance.service_id,
        "svc": escape(account.service(operation.instance).service.title),
        "displayName": operation.instance.name,
        "dtCreated": timestamp(operation.created_at),
        "dtUpdated": timestamp(finished or started or operation.created_at),
        "dtSubmit": timestamp(job.submitted_at if job else None),
        "submitResult": job.submit_result if job else None,
        "dtStart": timestamp(started),
        "dtFinish": timestamp(finished),
        "duration": None if started is None else round((now if finished is None else finished) - started, 3),
        "isPending": phase == "queued",
        "isInProgress": phase == "running",
        "isSuccessful": successful,
        "errorLog": escape(job.error_log) if job and job.error_log and finished is not None else None,
        "stages": _stages(job, now) if job and started is not None else [],
        "man": None,
        "note": None,
        "specificationItemId": None,
        "updaterId": 2 if operation.foreign else 1,
        "updaterLogin": "cabinet" if operation.foreign else "api",
        "updaterShortname": "cabinet" if operation.foreign else "api",
    }


def _stages(job: Job, now: float) -> list[Document]:
    length = (job.submitted_at + job.seconds - job.starts_at) / len(STAGES)
    if job.finished_at is not None:
        current = job.last_stage
    else:
        furthest = job.last_stage if job.outcome in ("hold", "fail") else len(STAGES) - 1
        current = min(furthest, int((now - job.starts_at) / length)) if length else furthest
    stages = []
    for index, name in enumerate(STAGES[: current + 1]):
        start = job.starts_at + index * length
        finish, successful = (start + length, True) if index < current else (job.finished_at, job.succeeded)
        stages.append(
            {
                "instanceOperationStageUid": str(uuid.uuid5(uuid.UUID(job.operation.uid), name)),
                "stage": name,
                "stageMsg": json.dumps({"error": job.error_log}) if successful is False else None,
                "dtStart": timestamp(start),
                "dtFinish": timestamp(finish),
                "duration": round((now if finish is None else finish) - start, 3),
                "isSuccessful": successful,
            }
        )
    return stages


def form(account: Account, spec: Operation, operation: InstanceOperation | None = None) -> list[Document]:
    """Describes the parameters. Until a value is posted, paramValue is the form's default, never the current value."""
    entries = []
    for param in spec.params:
        entry = {"svcOperationCfsParamId": param.id, "svcOperationCfsParam": param.code} | _field(account, param)
        entry |= {"paramValue": entry["defaultValue"] if operation else None, "uniqueScope": param.unique_scope}
        if operation and param.code in operation.texts:
            entry |= posted(operation, param)
        fields = {
            field.code: {"svcOperationCfsSubparam": field.code} | _field(account, field) for field in param.fields
        }
        entries.append(entry | {"dataDescriptor": fields or None})
    return entries


def _field(account: Account, param: Param) -> Document:
    default = default_text(account, param)
    return {
        "label": escape(param.label or param.code),
        "dataType": escape(param.type),
        "isRequired": param.required,
        "defaultValue": default and escape(default),
        "refSvcId": param.ref,
    }


def posted(operation: InstanceOperation, param: Param) -> Document:
    return {
        "instanceOperationCfsParamUid": str(uuid.uuid5(uuid.UUID(operation.uid), param.code)),
        "svcOperationCfsParamId": param.id,
        "svcOperationCfsParam": param.code,
        "paramValue": MASK if param.sensitive and param.unreadable else operation.texts[param.code],
    }
