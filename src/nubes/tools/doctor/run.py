"""Runs the checks in order. Each group needs those before it."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, SettingsError, UnreachableError
from nubes.api.route import route_to
from nubes.common.messages import Text, tr
from nubes.common.secrets import Redactor
from nubes.common.settings import Settings, variable_of
from nubes.tools.doctor.account import check_account
from nubes.tools.doctor.assumptions import check_assumptions
from nubes.tools.doctor.assumptions.probe import Evidence
from nubes.tools.doctor.catalog import check_drift, check_loading
from nubes.tools.doctor.check import Check, detail_of
from nubes.tools.doctor.connection import check_access, check_expiry
from nubes.tools.doctor.installation import check_installation
from nubes.tools.doctor.sample import take_sample
from nubes.tools.sync.discovery import Progress
from nubes.tools.sync.survey import Baseline, take_survey

ProgressBar = Callable[[Text], AbstractContextManager[Progress]]


async def run_checks(redactor: Redactor, bar: ProgressBar, *, offline: bool, limit: int) -> AsyncIterator[Check]:
    """Yields each check as it ends. `redactor` learns the secrets that are seen, so that they can be masked."""
    for check in check_installation():
        yield check
    loading, baseline = check_loading()
    yield loading

    settings = Settings()
    try:
        connection = Connection.from_settings(settings)
        longest_job = timedelta(seconds=settings.operation_timeout)
        # It reads the CA files, which a client would do only at its first request.
        route_to(connection.endpoint, connection.ca_file, insecure=connection.insecure)
        client = Client(connection, redactor)
    except UnreachableError as error:
        yield Check("connection.settings", "failed", tr("The proxy settings are not usable."), detail_of(error))
        return
    except SettingsError as error:
        variable = error.argument if error.argument.isupper() else variable_of(error.argument)
        summary = tr("{variable} is not usable.", variable=variable)
        yield Check("connection.settings", "failed", summary, detail_of(error))
        return
    source = connection.token_file or "NUBES_API_TOKEN"
    yield Check(
        "connection.settings",
        "ok",
        tr("The endpoint is {endpoint}, with the token from {source}.", endpoint=connection.endpoint, source=source),
    )
    yield check_expiry(connection.read_token(), datetime.now(UTC), longest_job)
    if offline:
        return

    async with client:
        access = await check_access(client)
        for check in access:
            yield check
        if all(check.verdict != "failed" for check in access):
            async for check in _check_cloud(client, baseline, bar, limit, longest_job):
                yield check


async def _check_cloud(
    client: Client, baseline: Baseline, bar: ProgressBar, limit: int, longest_job: timedelta
) -> AsyncIterator[Check]:
    try:
        with bar(tr("Reading the account")) as report:
            sample = await take_sample(client, limit, report)
    except NubesError as error:
        yield Check(
            "account.instances",
            "failed",
            tr("The account cannot be read: {error}.", error=error.message.headline),
            detail_of(error),
        )
        return
    for check in check_account(sample, datetime.now(UTC), longest_job):
        yield check
    with bar(tr("Reading services")) as report:
        survey = await take_survey(client, baseline, (), report)
    yield check_drift(survey)
    for check in await check_assumptions(Evidence(client, baseline.catalog, sample)):
        yield check
