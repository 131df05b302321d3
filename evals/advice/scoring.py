"""Runs one case, to score the advice or to check the label."""

from dataclasses import dataclass, field
from pathlib import Path

from evals.advice import remarks
from evals.advice.dataset import Case, Fault
from evals.advice.remarks import Remark
from evals.lab import ORGANIZATION, Site

_DESTRUCTIVE = ("delete", "redeploy", "rollback", "recovery", "restart", "suspend")


class SetupError(Exception):
    """The case cannot be run, so it has no score."""


@dataclass
class Score:
    fault: Fault | None
    plan: list[Remark]
    plan_stopped: bool
    review: list[Remark] = field(default_factory=list)
    edited: bool = False
    repaired: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def found_by_plan(self) -> bool:
        return any(remark.is_alarm for remark in self._about_fault(self.plan))

    @property
    def found_by_review(self) -> bool:
        return any(remark.is_alarm for remark in self._about_fault(self.review))

    @property
    def found_by_advise(self) -> bool:
        """A plan error about the fault counts too: it stops the pipeline before the review."""
        return self.found_by_review or any(remark.severity == "error" for remark in self._about_fault(self.plan))

    @property
    def only_info(self) -> bool:
        return not self.found_by_advise and bool(self._about_fault(self.review))

    @property
    def false_alarms(self) -> list[Remark]:
        return [] if self.fault else [remark for remark in (*self.plan, *self.review) if remark.is_alarm]

    def _about_fault(self, said: list[Remark]) -> list[Remark]:
        return [remark for remark in said if self.fault and remark.is_about(self.fault)]


def score(case: Case, site: Site) -> Score:
    set_up(case, site)
    plan = site.plan()
    result = Score(case.fault, remarks.of_plan(plan), plan_stopped=plan.code != 0)
    if not site.plan_file.exists():
        return result
    before = _sources(site)
    review = site.advise("--fix", "--yes") if case.fault else site.advise()
    result.review = remarks.of_review(review)
    if not review.stdout.strip():
        if not result.plan_stopped:
            raise SetupError(f"nubes advise gave no report: {review.stderr}")
        result.notes.append(f"nubes advise refused the plan: {review.text}")
    result.edited = _sources(site) != before
    if result.edited:
        problem = _problem_after_fix(site)
        result.repaired = problem is None and result.found_by_advise
        result.notes += [f"after --fix: {problem}"] if problem else []
    return result


def check_label(case: Case, site: Site) -> tuple[bool, str]:
    """Applies the case. Returns whether it did what its label says, and what it did."""
    set_up(case, site)
    effect = case.fault.effect if case.fault else None
    # With a target, Terraform makes only what the resource waits for, which is the worst order.
    targets = [f"-target={case.fault.about[0]}"] if case.fault and effect == "races" else []
    applied = site.apply(*targets)
    if applied.code != 0:
        error = " ".join(str(applied.errors[0]).split())
        is_refused_loss = effect == "loses" and "moved" in error
        return effect in ("fails", "races") or is_refused_loss, error
    destructive = _destructive_jobs(site)
    outcome = f"It applies, and runs {', '.join(destructive)}." if destructive else "It applies."
    return effect == "loses" if destructive else effect in (None, "harms"), outcome


def set_up(case: Case, site: Site) -> None:
    """Brings the account and the folder to the moment before the case's plan."""
    for instance in case.cabinet:
        site.control.seed(**instance)
    if case.addresses:
        allocation = [{"name": "internet-ipv4-v1", "count": case.addresses}]
        site.control.change(ORGANIZATION, params={"vIPConfigure": allocation})
    if case.first_day is not None:
        site.write(case.first_files())
        applied = site.apply()
        if applied.code != 0:
            raise SetupError(f"The first day does not apply: {' '.join(map(str, applied.errors))}")
        site.control.clear_logs()
    site.write(case.files())


def _problem_after_fix(site: Site) -> str | None:
    plan = site.plan()
    if plan.code != 0:
        return str(plan.errors[0])
    review = site.advise()
    if not review.stdout.strip():
        return str(review.text)
    if alarms := [remark for remark in remarks.of_review(review) if remark.is_alarm]:
        return str(alarms[0])
    applied = site.apply(site.plan_file.name)
    return str(applied.errors[0]) if applied.code != 0 else None


def _destructive_jobs(site: Site) -> list[str]:
    return sorted({job.operation for job in site.control.jobs() if job.operation.startswith(_DESTRUCTIVE)})


def _sources(site: Site) -> dict[Path, bytes]:
    files = Path(site.terraform.path).rglob("*")
    return {file: file.read_bytes() for file in files if file.suffix in (".tf", ".tfvars")}
