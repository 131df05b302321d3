"""What a probe is given, and what it hands back."""

from dataclasses import dataclass
from typing import Any

from nubes.api.client import Client
from nubes.api.models import Instance, InstanceSummary, Status, unwrap
from nubes.catalog.catalog import Catalog
from nubes.common.json_values import lookup
from nubes.tools.doctor.report import Subject, Verdict
from nubes.tools.doctor.sample import Job, Sample


@dataclass(frozen=True)
class Found:
    verdict: Verdict
    summary: str
    instances: tuple[Subject, ...] = ()
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    client: Client
    catalog: Catalog
    sample: Sample

    async def page(self, **query: str | int) -> tuple[list[InstanceSummary], Any]:
        content = (await self.client.transport.get("/instances", query)).content
        return unwrap(content, "results", list[InstanceSummary], "GET /instances"), lookup(content, "total")

    @property
    def finished_jobs(self) -> list[Job]:
        return [job for job in self.sample.jobs if job.record.finished]

    @property
    def known_and_running(self) -> list[Instance]:
        return [each for each in self.sample.having(Status.RUNNING) if each.service_id in self.catalog.instances]


def needs(what: str) -> Found:
    return Found("skipped", f"It needs {what}.")


def unless(exceptions: list[Subject], claim: str, verdict: Verdict, otherwise: str) -> Found:
    return Found(verdict, otherwise, tuple(exceptions)) if exceptions else Found("ok", claim)
