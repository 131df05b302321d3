"""The input and the result of a probe, which tests one assumption about the platform."""

from dataclasses import dataclass
from typing import Any

from nubes.api.client import Client
from nubes.api.models import Instance, InstanceSummary, Status, unwrap
from nubes.catalog.catalog import Catalog
from nubes.common.json_values import lookup
from nubes.common.messages import Paragraph, Text
from nubes.tools.doctor.check import Subject, Verdict
from nubes.tools.doctor.sample import Job, Sample


@dataclass(frozen=True)
class ProbeResult:
    verdict: Verdict
    summary: Text
    instances: tuple[Subject, ...] = ()
    details: tuple[Paragraph, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """What a probe may look at."""

    client: Client
    catalog: Catalog
    sample: Sample

    async def page(self, **query: str | int) -> tuple[list[InstanceSummary], Any]:
        """Reads one page of the listing, and the total that it reports."""
        content = (await self.client.transport.get("/instances", query)).content
        return unwrap(content, "results", list[InstanceSummary], "GET /instances"), lookup(content, "total")

    @property
    def finished_jobs(self) -> list[Job]:
        return [job for job in self.sample.jobs if job.record.finished]

    @property
    def known_and_running(self) -> list[Instance]:
        return [each for each in self.sample.having(Status.RUNNING) if each.service_id in self.catalog.instances]


def skipped(reason: Text) -> ProbeResult:
    return ProbeResult("skipped", reason)


def ok_unless(exceptions: list[Subject], claim: Text, verdict: Verdict, otherwise: Text) -> ProbeResult:
    """Confirms `claim` if there are no exceptions to it. If there are, gives `verdict` and lists them."""
    return ProbeResult(verdict, otherwise, tuple(exceptions)) if exceptions else ProbeResult("ok", claim)
