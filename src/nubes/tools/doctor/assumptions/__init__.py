"""What we take the platform to do, tried with GETs on the user's own account.

"failed" means that the provider relies on something untrue, and "warning" that it is untrue and allowed for.
No result holds the value of a parameter, an output or a secret.
"""

from collections.abc import Awaitable, Callable

from nubes.api.errors import NubesError
from nubes.tools.doctor.assumptions import instances, listing, operations
from nubes.tools.doctor.assumptions.evidence import Evidence, Found
from nubes.tools.doctor.report import Check

_TELL_US = "Send the output of `nubes doctor --json` to the provider's maintainers."
# A probe's name is a part of its check's id, which users rely on.
_PROBES = (
    listing.paging,
    listing.service_filter,
    listing.statuses,
    listing.deleted_instance,
    listing.deleted_names,
    instances.instance_fields,
    instances.missing_instance,
    instances.suspended_offers,
    instances.parameters,
    instances.references,
    instances.collections,
    instances.vault,
    operations.job_ends,
    operations.unrun_operations,
    operations.forms,
    operations.sent_parameters,
    operations.realms,
)


async def check_assumptions(evidence: Evidence) -> list[Check]:
    return [await _tried(probe, evidence) for probe in _PROBES]


async def _tried(probe: Callable[[Evidence], Awaitable[Found]], evidence: Evidence) -> Check:
    try:
        found = await probe(evidence)
    except NubesError as error:
        found = Found("warning", f"It could not be tried: {error.summary}.", details=(_request_of(error),))
    remedy = _TELL_US if found.verdict in ("warning", "failed") else ""
    return Check(f"assumption.{probe.__name__}", found.verdict, found.summary, remedy, found.details, found.instances)


def _request_of(error: NubesError) -> str:
    """The rest is the platform's own text, which could echo a secret that we have never seen."""
    return error.detail.partition(": ")[0]
