"""Reads the jobs of an account, once or again and again. It sends only GETs."""

from collections.abc import AsyncIterator, Callable, Sequence

from msgspec.structs import replace

from nubes.api.account import Report
from nubes.api.client import Client
from nubes.api.errors import RefusedError, RequestError
from nubes.api.listing import Listing
from nubes.api.models import InstanceSummary, JobDetails
from nubes.api.pool import for_each
from nubes.catalog.catalog import Catalog
from nubes.common.json_values import as_text, is_uuid
from nubes.common.messages import tr
from nubes.common.terminal import quoted
from nubes.engine.plan.references import uid_by_name
from nubes.tools.jobs.document import JobEntry, Jobs, State, state_of, with_details
from nubes.tools.jobs.secrets import learn_secrets


class JobReader:
    """Reads each instance's latest job. A later read asks again only about what can have changed."""

    def __init__(self, client: Client, catalog: Catalog, instances: Sequence[str] = ()) -> None:
        """`instances` are names or UUIDs. With none, the whole account is read."""
        self._client = client
        self._catalog = catalog
        self._selectors = instances
        self._selected: set[str] | None = None
        self._last: dict[str, JobEntry] = {}

    async def read(self, report: Report = lambda *_: None) -> Jobs:
        """Raises NubesError if the account cannot be listed, or has no such instance."""
        listing = await self._client.instances.listing(fresh=True)
        if self._selectors and self._selected is None:
            self._selected = {uid for selector in self._selectors for uid in _uids_of(listing, selector)}
        rows = [row for row in listing if self._selected is None or row.uid in self._selected]
        # A job is followed to its end, also when its instance is deleted, or has a newer one by now.
        wanted = {job.id: job for job in self._last.values() if job.is_active}
        wanted |= {job.id: job for job in map(self._latest_job, rows) if job}
        found: dict[str, JobEntry] = {}

        async def read_one(job: JobEntry) -> None:
            found[job.id] = await self._current(job)
            report(len(found), len(wanted))

        await for_each(list(wanted.values()), read_one)
        self._last = found
        jobs = sorted(found.values(), key=_order)
        return Jobs(complete=not any(job.read_error for job in jobs), jobs=jobs)

    async def changes(self, on_trouble: Callable[[RequestError], None]) -> AsyncIterator[tuple[Jobs, list[JobEntry]]]:
        """Yields the document and the jobs that have moved on, each time that some have. It never ends."""
        is_failing = False
        while True:
            before = {job.without_durations() for job in self._last.values()}
            await self._client.clock.sleep(self._client.transport.pace.longest)
            try:
                document = await self.read()
            except RequestError as error:
                if not error.transient:
                    raise
                if not is_failing:
                    on_trouble(error)
                is_failing = True
                continue
            is_failing = False
            if changed := [job for job in document.jobs if job.without_durations() not in before]:
                yield document, changed

    def _latest_job(self, row: InstanceSummary) -> JobEntry | None:
        """The job as far as the listing tells it."""
        if not row.last_operation_uid or not is_uuid(row.last_operation_uid):
            return None
        self._client.redactor.keep_visible(row.name)
        service = self._catalog.services.get(row.service_id or 0)
        return JobEntry(
            id=row.last_operation_uid.strip().lower(),
            operation=self._client.transport.shown(row.last_operation or ""),
            instance_id=row.uid,
            instance_name=row.name,
            service=service.name if service else as_text(row.service_id),
            state=State.UNREAD,
        )

    async def _current(self, job: JobEntry) -> JobEntry:
        last = self._last.get(job.id)
        if last and last.state in (State.SUCCEEDED, State.FAILED) and not (last.other_job_active or last.read_error):
            return last
        try:
            details = await self._client.operations.details(job.id)
            job = replace(job, read_error=None)
            if state_of(details) in (State.FAILED, State.NO_VERDICT):
                job = await self._with_error(job, details)
            job = with_details(job, details, self._client.transport.shown)
            return replace(job, other_job_active=not job.is_active and await self._hides_another(job))
        except RequestError as error:
            return replace(last or job, read_error=self._client.redactor.redact_message(error.summary))

    async def _with_error(self, job: JobEntry, details: JobDetails) -> JobEntry:
        log = as_text(details.error_log)
        if not log and details.submission_refused:
            result = self._client.transport.shown(as_text(details.submit_result))
            refusal = tr("The job runner refused the job (submitResult {result}).", result=result)
            return replace(job, error=str(refusal))
        if not log:
            return job
        if not await learn_secrets(self._client, self._catalog, job.instance_id, job.id):
            return replace(job, error_withheld=True)
        return replace(job, error=self._client.transport.shown(log))

    async def _hides_another(self, job: JobEntry) -> bool:
        """Whether the instance runs a job that the listing does not name.

        [UNCERTAINTY] When the listing moves on to a new job is not known, and an operation that was only opened can
        take its place. Such an operation may also count as pending, so that flag proves nothing.
        """
        instance = await self._client.instances.read(job.instance_id, fresh=True)
        return instance is not None and bool(instance.operation_is_in_progress)


def _uids_of(listing: Listing, selector: str) -> list[str]:
    """The instance with this UUID, or all with this name. Raises RefusedError if there is none."""
    uid = selector.strip().lower()
    if uid in listing.by_uid:
        return [uid]
    if is_uuid(uid):
        raise RefusedError(
            tr("no such instance"),
            tr("Instance {uid} is deleted or unknown.", uid=uid),
            remedies=[tr("Check the UUID.")],
        )
    return [row.uid for row in listing.named(None, selector)] or [
        uid_by_name(listing, None, selector, quoted(selector))
    ]


def _order(job: JobEntry) -> tuple[bool, str, str, str]:
    is_busy = job.is_active or job.other_job_active
    return not is_busy, job.instance_name.casefold(), job.instance_id, job.started_at or ""
