"""Probes of what an instance tells of itself."""

import uuid
from urllib.parse import quote

from nubes.api.models import Instance, Status
from nubes.api.vault import ENVELOPE_KEYS, VALUE_KEYS
from nubes.catalog.resource_types import SubresourceType
from nubes.common.json_values import decode_json, is_empty, is_uuid, lookup
from nubes.common.messages import tr, trn
from nubes.common.sentinels import is_masked
from nubes.engine.plan.subresource_lookup import items_of
from nubes.tools.doctor.assumptions.probe import Evidence, ProbeResult, ok_unless, skipped
from nubes.tools.doctor.check import Subject
from nubes.values.attributes import from_params


async def instance_fields(evidence: Evidence) -> ProbeResult:
    running = evidence.sample.having(Status.RUNNING)
    if not running:
        return skipped(tr("It needs a running instance."))
    lacking: list[Subject] = []
    for instance in running:
        fields = {
            "operationIsPending": instance.operation_is_pending,
            "operationIsInProgress": instance.operation_is_in_progress,
            "availableOperations": instance.available_operations,
        }
        if missing := [name for name, value in fields.items() if value is None]:
            lacking.append((instance, tr("It has no {fields}.", fields=", ".join(missing))))
    claim = tr("An instance tells whether it is busy, and what it offers.")
    return ok_unless(lacking, claim, "failed", tr("Instances do not tell whether they are busy, or what they offer."))


async def missing_instance(evidence: Evidence) -> ProbeResult:
    if await evidence.client.instances.read(str(uuid.uuid4())) is not None:
        return ProbeResult("failed", tr("An instance that does not exist is answered with another."))
    return ProbeResult("ok", tr("An instance that does not exist gives HTTP 404."))


async def suspended_offers(evidence: Evidence) -> ProbeResult:
    suspended = evidence.sample.having(Status.SUSPENDED)
    if not suspended:
        return skipped(tr("It needs a suspended instance."))
    if stuck := [(instance, tr("It does not offer resume.")) for instance in suspended if not instance.offer("resume")]:
        return ProbeResult("failed", tr("Suspended instances do not offer resume."), tuple(stuck))
    deletable = sum(instance.offer("delete") is not None for instance in suspended)
    return ProbeResult(
        "ok",
        tr(
            "Suspended instances offer resume, and {deletable} of {count} offer delete.",
            deletable=deletable,
            count=len(suspended),
        ),
    )


async def parameters(evidence: Evidence) -> ProbeResult:
    if not evidence.known_and_running:
        return skipped(tr("It needs a running instance of a known service."))
    gaps: list[Subject] = []
    for instance in evidence.known_and_running:
        resource_type = evidence.catalog.instances[instance.service_id or 0]
        remote = from_params(resource_type, instance.params)
        expected = (
            spec for spec in resource_type.attributes.values() if "create" in spec.by_role and spec.param.required
        )
        readable = (spec for spec in expected if not (spec.param.unreadable or spec.sensitive))
        if missing := [
            spec.path for spec in readable if spec.path not in remote and not _is_sent_empty(instance, spec.code)
        ]:
            gaps.append((instance, ", ".join(missing)))
    otherwise = tr("Some required parameters are not read back, so their drift cannot be seen.")
    return ok_unless(gaps, tr("Required parameters are read back under their codes."), "warning", otherwise)


def _is_sent_empty(instance: Instance, code: str) -> bool:
    return is_empty(lookup(instance.params, code, default=...))


async def references(evidence: Evidence) -> ProbeResult:
    found = []
    for instance in evidence.known_and_running:
        resource_type = evidence.catalog.instances[instance.service_id or 0]
        for path, value in from_params(resource_type, instance.params).items():
            if resource_type.attributes[path].param.ref and not (is_empty(value) or is_masked(value)):
                found.append((instance, path, value))
    if not found:
        return skipped(tr("It needs an instance that refers to another."))
    others: list[Subject] = [(instance, path) for instance, path, value in found if not is_uuid(value)]
    return ok_unless(others, tr("References are read back as UUIDs."), "warning", tr("Some references are not UUIDs."))


async def collections(evidence: Evidence) -> ProbeResult:
    subresource_types = [
        resource_type
        for resource_type in evidence.catalog.resource_types.values()
        if isinstance(resource_type, SubresourceType)
    ]
    listed: dict[str, bool] = {}
    for instance in evidence.known_and_running:
        for resource_type in subresource_types:
            if resource_type.service.id == instance.service_id:
                listed[resource_type.type_name] = (
                    listed.get(resource_type.type_name, False) or items_of(resource_type, instance) is not None
                )
    if not listed:
        return skipped(tr("It needs a running instance of a service with subresources."))
    if unlisted := tuple(name for name, is_listed in listed.items() if not is_listed):
        summary = tr("No parent lists these subresources. If you have any, their drift cannot be seen.")
        return ProbeResult("ok" if len(unlisted) < len(listed) else "skipped", summary, details=unlisted)
    return ProbeResult("ok", tr("Parents list their subresources where they are looked for."))


async def vault(evidence: Evidence) -> ProbeResult:
    holders = {name: instance for instance in evidence.sample.having(Status.RUNNING) for name in instance.vault_fields}
    if not holders:
        return skipped(tr("It needs a running instance with a secret."))
    # A secret that holds accounts is an object by itself, which would hide the envelope.
    of_accounts = {service.service.accounts_secret for service in evidence.catalog.services.values()}
    name = min(holders, key=lambda name: name in of_accounts)
    path = f"/instances/{holders[name].uid}/vault/{quote(name, safe='')}"
    body = (await evidence.client.transport.get(path, expect="text")).body
    try:
        content = decode_json(body)
    except ValueError:
        content = None
    if isinstance(content, str):
        return ProbeResult("ok", tr("A secret comes as a JSON string."))
    if not isinstance(content, dict):
        return ProbeResult("ok", tr("A secret comes as plain text."))
    if keys := [key for key in (*VALUE_KEYS, *ENVELOPE_KEYS) if key in content]:
        return ProbeResult("ok", tr("A secret comes in an object, under {key}.", key=keys[0]))
    if len(content) == 1 or name in of_accounts:
        return ProbeResult("ok", tr("A secret comes as an object with no known envelope."))
    return ProbeResult(
        "warning",
        trn(
            "A secret comes in an unknown envelope of {count} key, which is kept whole.",
            "A secret comes in an unknown envelope of {count} keys, which is kept whole.",
            len(content),
        ),
    )
