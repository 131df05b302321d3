"""Probes of what an instance tells of itself."""

import uuid
from urllib.parse import quote

from nubes.api.models import Instance, Status
from nubes.api.vault import ENVELOPE_KEYS, VALUE_KEYS
from nubes.catalog.resource_types import SubresourceType
from nubes.common.json_values import decode_json, is_empty, is_uuid, lookup
from nubes.common.sentinels import is_masked
from nubes.engine.plan.subresource_lookup import items_of
from nubes.tools.doctor.assumptions.evidence import Evidence, Found, needs, unless
from nubes.tools.doctor.report import Subject
from nubes.values.attributes import from_params


async def instance_fields(evidence: Evidence) -> Found:
    running = evidence.sample.having(Status.RUNNING)
    if not running:
        return needs("a running instance")
    lacking: list[Subject] = []
    for instance in running:
        fields = {
            "operationIsPending": instance.operation_is_pending,
            "operationIsInProgress": instance.operation_is_in_progress,
            "availableOperations": instance.available_operations,
        }
        if missing := [name for name, value in fields.items() if value is None]:
            lacking.append((instance, f"no {', '.join(missing)}"))
    claim = "An instance tells whether it is busy, and what it offers."
    return unless(lacking, claim, "failed", "Instances do not tell whether they are busy, or what they offer.")


async def missing_instance(evidence: Evidence) -> Found:
    if await evidence.client.instances.read(str(uuid.uuid4())) is not None:
        return Found("failed", "An instance that does not exist is answered with another.")
    return Found("ok", "An instance that does not exist gives HTTP 404.")


async def suspended_offers(evidence: Evidence) -> Found:
    suspended = evidence.sample.having(Status.SUSPENDED)
    if not suspended:
        return needs("a suspended instance")
    if stuck := [(instance, "no resume") for instance in suspended if not instance.offer("resume")]:
        return Found("failed", "Suspended instances do not offer resume.", tuple(stuck))
    deletable = sum(instance.offer("delete") is not None for instance in suspended)
    return Found("ok", f"Suspended instances offer resume, and {deletable} of {len(suspended)} offer delete.")


async def parameters(evidence: Evidence) -> Found:
    if not evidence.known_and_running:
        return needs("a running instance of a known service")
    gaps: list[Subject] = []
    for instance in evidence.known_and_running:
        resource_type = evidence.catalog.instances[instance.service_id or 0]
        live = from_params(resource_type, instance.params)
        expected = (
            spec for spec in resource_type.attributes.values() if "create" in spec.by_role and spec.param.required
        )
        readable = (spec for spec in expected if not (spec.param.unreadable or spec.sensitive))
        if missing := [
            spec.path for spec in readable if spec.path not in live and not _is_sent_empty(instance, spec.code)
        ]:
            gaps.append((instance, ", ".join(missing)))
    otherwise = "Some required parameters are not read back, so their drift cannot be seen."
    return unless(gaps, "Required parameters are read back under their codes.", "warning", otherwise)


def _is_sent_empty(instance: Instance, code: str) -> bool:
    return is_empty(lookup(instance.params, code, default=...))


async def references(evidence: Evidence) -> Found:
    found = [
        (instance, path, value)
        for instance in evidence.known_and_running
        for resource_type in [evidence.catalog.instances[instance.service_id or 0]]
        for path, value in from_params(resource_type, instance.params).items()
        if resource_type.attributes[path].param.ref and not (is_empty(value) or is_masked(value))
    ]
    if not found:
        return needs("an instance that refers to another")
    others: list[Subject] = [(instance, path) for instance, path, value in found if not is_uuid(value)]
    return unless(others, "References are read back as UUIDs.", "warning", "Some references are not UUIDs.")


async def collections(evidence: Evidence) -> Found:
    kinds = [
        resource_type
        for resource_type in evidence.catalog.resource_types.values()
        if isinstance(resource_type, SubresourceType)
    ]
    listed: dict[str, bool] = {}
    for instance in evidence.known_and_running:
        for resource_type in kinds:
            if resource_type.service.id == instance.service_id:
                listed[resource_type.type_name] = (
                    listed.get(resource_type.type_name, False) or items_of(resource_type, instance) is not None
                )
    if not listed:
        return needs("a running instance of a service with subresources")
    if unlisted := tuple(name for name, is_listed in listed.items() if not is_listed):
        summary = "No parent lists these subresources. If you have any, their drift cannot be seen."
        return Found("ok" if len(unlisted) < len(listed) else "skipped", summary, details=unlisted)
    return Found("ok", "Parents list their subresources where they are looked for.")


async def vault(evidence: Evidence) -> Found:
    holders = {name: instance for instance in evidence.sample.having(Status.RUNNING) for name in instance.vault_fields}
    if not holders:
        return needs("a running instance with a secret")
    # "users" is an object by itself, which would hide the envelope.
    name = min(holders, key=lambda name: name == "users")
    path = f"/instances/{holders[name].uid}/vault/{quote(name, safe='')}"
    body = (await evidence.client.transport.get(path, expect="text")).body
    try:
        content = decode_json(body)
    except ValueError:
        content = None
    if not isinstance(content, dict):
        return Found("ok", f"A secret comes as {'a JSON string' if isinstance(content, str) else 'plain text'}.")
    if keys := [key for key in (*VALUE_KEYS, *ENVELOPE_KEYS) if key in content]:
        return Found("ok", f"A secret comes in an object, under {keys[0]}.")
    if len(content) == 1 or name == "users":
        return Found("ok", "A secret comes as an object with no known envelope.")
    return Found("warning", f"A secret comes in an unknown envelope of {len(content)} keys, which is kept whole.")
