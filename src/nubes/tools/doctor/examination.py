"""Runs the checks in order. Each group needs those before it."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, SettingsError
from nubes.catalog.catalog import user_places
from nubes.catalog.model import CatalogError
from nubes.common.secrets import Redactor
from nubes.common.settings import Settings
from nubes.tools.doctor.account import check_account
from nubes.tools.doctor.assumptions import check_assumptions
from nubes.tools.doctor.assumptions.evidence import Evidence
from nubes.tools.doctor.connection import check_access, check_expiry
from nubes.tools.doctor.drift import check_drift
from nubes.tools.doctor.installation import check_installation
from nubes.tools.doctor.report import Check
from nubes.tools.doctor.sample import take_sample
from nubes.tools.sync.discovery import Progress
from nubes.tools.sync.survey import Baseline, take_survey

ProgressBar = Callable[[str], AbstractContextManager[Progress]]


async def examine(redactor: Redactor, bar: ProgressBar, *, offline: bool, limit: int) -> AsyncIterator[Check]:
    """`redactor` learns the secrets that were met, for whoever shows the checks."""
    for check in check_installation():
        yield check
    loading, baseline = _load_catalogue()
    yield loading

    arguments = Settings()
    try:
        connection = Connection.from_settings(arguments)
        longest_job = timedelta(seconds=arguments.operation_timeout)
        client = Client(connection, redactor)
    except SettingsError as error:
        yield Check("connection.settings", "failed", f"NUBES_{error.argument.upper()} is not usable.", error.detail)
        return
    source = connection.token_file or "NUBES_API_TOKEN"
    yield Check("connection.settings", "ok", f"The endpoint is {connection.endpoint}, with the token from {source}.")
    yield check_expiry(connection.read_token(), datetime.now(UTC), longest_job)
    if offline:
        return

    async with client:
        access = await check_access(client)
        for check in access:
            yield check
        if all(check.verdict != "failed" for check in access):
            async for check in _examine_cloud(client, baseline, bar, limit, longest_job):
                yield check


async def _examine_cloud(
    client: Client, baseline: Baseline, bar: ProgressBar, limit: int, longest_job: timedelta
) -> AsyncIterator[Check]:
    try:
        with bar("Reading the account") as report:
            sample = await take_sample(client, limit, report)
    except NubesError as error:
        yield Check("account.instances", "failed", f"The account cannot be read: {error.summary}.", error.detail)
        return
    for check in check_account(sample, datetime.now(UTC), longest_job):
        yield check
    with bar("Reading services") as report:
        survey = await take_survey(client, baseline, (), report)
    yield check_drift(survey)
    for check in await check_assumptions(Evidence(client, baseline.catalog, sample)):
        yield check


def _load_catalogue() -> tuple[Check, Baseline]:
    """With a bad file, the later checks go by the shipped catalogue."""
    id_ = "installation.catalogue"
    try:
        baseline = Baseline.load(user_places())
    except CatalogError as error:
        return Check(id_, "failed", "The catalogue does not load.", str(error)), Baseline.load([])
    own = len(baseline.user.services) + len(baseline.user.corrections)
    summary = f"Services in the catalogue: {len(baseline.catalog.services)}. Files from NUBES_CATALOG_PATH: {own}."
    return Check(id_, "ok", summary), baseline
