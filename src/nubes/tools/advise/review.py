"""One run of `nubes advise`: the rules over a plan or an account, then perhaps a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nubes.advisor.ai.answer import read_answer
from nubes.advisor.ai.client import Model, ModelError
from nubes.advisor.ai.prompt import MOST_RESOURCES, Prompt, build_prompt, worth_showing
from nubes.advisor.cloud import Cloud
from nubes.advisor.engine import Engine, Progress
from nubes.advisor.findings import SEVERITIES, Finding
from nubes.advisor.fixes import Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import Locate, ModelAdvice, Report, build_report
from nubes.advisor.rule import Rule
from nubes.advisor.snapshot import Snapshot
from nubes.api.account import Account, read_account
from nubes.api.listing import Listing
from nubes.catalog.catalog import Catalog
from nubes.common.settings import Settings
from nubes.hcl.sources import Sources
from nubes.tools.advise import inputs
from nubes.tools.fix.rewrites import Fixer

if TYPE_CHECKING:
    from nubes.api.client import Client


# Python 3.11's asyncio.run takes the repr of its result, and each finding's would spell out a catalogue entry.
@dataclass(frozen=True, repr=False)
class Review:
    """What the rules found, and the prompt if a model is to be asked."""

    findings: list[Finding]
    report: Report
    prompt: Prompt | None

    @property
    def fixes(self) -> list[Fix]:
        return [fix for finding in self.findings for fix in finding.fixes]

    def reaches(self, severity: str) -> bool:
        """Whether a finding is this severe, or worse."""
        ranks: dict[str, int] = {name: rank for rank, name in enumerate(SEVERITIES)}
        return any(ranks[finding.severity] >= ranks[severity] for finding in self.findings)


@dataclass(frozen=True)
class Reviewer:
    """Reviews one plan, or the account."""

    catalog: Catalog
    rules: Sequence[Rule]
    plan: Plan | None  # None to review the account
    locate: Locate
    folder: Path  # of the configuration

    @classmethod
    def prepare(
        cls,
        catalog: Catalog,
        plan_file: Path | None,
        *,
        folder: Path | None,
        rules_path: Path | None,
        ignore: Sequence[str],
        offline: bool,
    ) -> Self:
        """Reads the plan and the rules that the options name. Raises MessageError."""
        if folder:
            inputs.check_folder(folder)
        sources = Sources(inputs.configuration_folder(plan_file, folder))
        plan = inputs.open_plan(plan_file, catalog, sources) if plan_file else None
        rules = inputs.rules_for(catalog, plan or Plan(), sources.root, rules_path, ignore)
        if plan and not offline:
            inputs.check_endpoint(plan)
        return cls(catalog, rules, plan, Fixer(plan or Plan(), sources).locate, sources.root)

    async def review(self, client: "Client | None", progress: Progress, *, for_model: bool) -> Review:
        """Runs the rules, offline if there is no client. Raises NubesError if the account cannot be listed."""
        # If every rule said "not checked" for an expired token, a CI job would pass.
        listing = await client.instances.listing() if client else Listing()
        rows = [row for row in listing if row.service_id in self.catalog.instances]
        cloud = Cloud(lambda: client, Settings()) if client else Cloud()
        plan = self.plan or Plan()
        snapshot = Snapshot(self.catalog, cloud, plan.resources, complete=plan.complete)
        engine = Engine(snapshot, self.rules)
        findings = await (engine.review_plan(progress) if self.plan else engine.review_account(progress))
        report = build_report(findings, self.plan, len(plan.resources if self.plan else rows), self.locate)
        if not for_model:
            return Review(findings, report, None)

        resources = worth_showing(findings, self.plan, map(snapshot.resource_for, rows))
        uids = {resource.uid for resource in resources[:MOST_RESOURCES] if resource.row}
        account = await read_account(client, lambda row: row.uid in uids) if client else Account()
        return Review(findings, report, build_prompt(resources, account.instances, report, plan))

    def consult(self, prompt: Prompt) -> tuple[ModelAdvice, list[Fix]]:
        """Asks the model, and returns its advice and its edits. If it fails, the advice holds only the error."""
        name = None
        try:
            model = Model.from_environment()
            name = model.name
            answer = read_answer(model.ask(prompt), prompt, self.locate)
        except ModelError as error:
            return ModelAdvice(model=name, error=str(error)), []
        return ModelAdvice(model=name, advice=answer.suggestions, dropped=answer.dropped), answer.fixes
