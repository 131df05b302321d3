"""The check of the catalogue in force against the platform's."""

from nubes.tools.doctor.report import Check
from nubes.tools.sync.survey import Survey


def check_drift(survey: Survey) -> Check:
    id_ = "catalogue.drift"
    compared = survey.having("same", "changed", "new")
    differing = [outcome for outcome in compared if outcome.notable_changes]
    details = [
        *(f"{outcome.title}: new service" for outcome in survey.having("new")),
        *(f"{outcome.title}: {change}" for outcome in survey.having("changed") for change in outcome.notable_changes),
        *(f"{outcome.title}: this stand has no such service" for outcome in survey.having("absent")),
        *(f"{outcome.title}: not checked: {outcome.not_checked}" for outcome in survey.outcomes if outcome.not_checked),
    ]
    if not compared:
        return Check(id_, "skipped", "The platform's catalogue could not be read.", details=details)
    gaps = sum(outcome.not_checked is not None for outcome in survey.outcomes)
    summary = f"Services compared: {len(compared)}. Differing: {len(differing)}."
    summary += f" Not checked, or only in part: {gaps}." if gaps else ""
    if differing:
        return Check(
            id_, "warning", summary, "Run `nubes catalog sync`, and set NUBES_CATALOG_PATH as it says.", details
        )
    return Check(id_, "ok", summary, details=details)
