"""Checks that the catalogue loads, and that it matches the platform's."""

from collections.abc import Iterator

from nubes.catalog.catalog import user_places
from nubes.catalog.model import CatalogError
from nubes.common.messages import Text, tr
from nubes.tools.doctor.check import Check
from nubes.tools.sync.survey import Baseline, Survey


def check_drift(survey: Survey) -> Check:
    id_ = "catalogue.drift"
    details = list(_details(survey))
    compared = survey.having("same", "changed", "new")
    if not compared:
        return Check(id_, "skipped", tr("The platform's catalogue could not be read."), details=details)
    differing = sum(bool(outcome.notable_changes) for outcome in compared)
    if incomplete := sum(outcome.failure is not None for outcome in survey.outcomes):
        summary = tr(
            "Services compared: {compared}. Differing: {differing}. Not checked, or only in part: {incomplete}.",
            compared=len(compared),
            differing=differing,
            incomplete=incomplete,
        )
    else:
        summary = tr(
            "Services compared: {compared}. Differing: {differing}.", compared=len(compared), differing=differing
        )
    if differing:
        return Check(
            id_, "warning", summary, tr("Run `nubes catalog sync`, and set NUBES_CATALOG_PATH as it says."), details
        )
    return Check(id_, "ok", summary, details=details)


def _details(survey: Survey) -> Iterator[Text]:
    for outcome in survey.having("new"):
        yield tr("{service}: new service", service=outcome.title)
    for outcome in survey.having("changed"):
        for change in outcome.notable_changes:
            yield tr("{service}: {change}", service=outcome.title, change=change)
    for outcome in survey.having("absent"):
        yield tr("{service}: this stand has no such service", service=outcome.title)
    for outcome in survey.outcomes:
        if outcome.failure:
            yield tr("{service}: not checked: {reason}", service=outcome.title, reason=outcome.failure)


def check_loading() -> tuple[Check, Baseline]:
    """Loads the catalogue. If a user's file is bad, the later checks get the shipped catalogue."""
    id_ = "installation.catalogue"
    try:
        baseline = Baseline.load(user_places())
    except CatalogError as error:
        return Check(id_, "failed", tr("The catalogue does not load."), error.message), Baseline.load([])
    own = len(baseline.user.services) + len(baseline.user.corrections)
    summary = tr(
        "Services in the catalogue: {services}. Files from NUBES_CATALOG_PATH: {files}.",
        services=len(baseline.catalog.services),
        files=own,
    )
    return Check(id_, "ok", summary), baseline
