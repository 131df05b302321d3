"""Tests our assumptions about the platform, with GET requests on the user's own account.

"failed" means that the provider relies on something untrue, and "warning" that it is untrue and allowed for.
No result holds the value of a parameter, an output or a secret.
"""

import re
from collections.abc import Awaitable, Callable

from nubes.api.errors import NubesError
from nubes.common.messages import tr
from nubes.tools.doctor.assumptions import instances, listing, operations
from nubes.tools.doctor.assumptions.probe import Evidence, ProbeResult
from nubes.tools.doctor.check import Check

_SEND_REPORT = tr("Send the output of `nubes doctor --json` to the provider's maintainers.")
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
    return [await _run_probe(probe, evidence) for probe in _PROBES]


async def _run_probe(probe: Callable[[Evidence], Awaitable[ProbeResult]], evidence: Evidence) -> Check:
    try:
        result = await probe(evidence)
    except NubesError as error:
        result = ProbeResult(
            "warning",
            tr("It could not be tried: {error}.", error=error.message.headline),
            details=_failed_requests(error),
        )
    remedy = _SEND_REPORT if result.verdict in ("warning", "failed") else ""
    return Check(
        f"assumption.{probe.__name__}", result.verdict, result.summary, remedy, result.details, result.instances
    )


def _failed_requests(error: NubesError) -> tuple[str, ...]:
    """Takes only the request from an error. The platform's own text could echo a secret that we have never seen."""
    request = re.search(r"GET /[^\s:]*", error.detail)
    return (request[0],) if request else ()
