"""One run of `nubes advise`: the rules over a plan or an account, then perhaps a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nubes.advisor.ai.answer import read_answer
from nubes.advisor.ai.client import Model, ModelError
from nubes.advisor.ai.prompt import MOST_RESOURCES, Prompt, build_prompt, worth_showing
from nubes.advisor.cloud import Cloud
from nubes.advisor.engine import Engine, Progress
from nubes.advisor.findings import Finding, Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import Locate, ModelAdvice, Report, build_report
from nubes.advisor.rule import Rule
from nubes.advisor.snapshot import Snapshot
from nubes.api.account import Account, read_account
from nubes.catalog.catalog import Catalog
from nubes.common.settings import Settings

if TYPE_CHECKING:
    from nubes.api.client import Client


# Python 3.11's asyncio.run takes the repr of its result, and each finding's would spell out a catalogue entry.
@dataclass(frozen=True, repr=False)
class Review:
    findings: list[Finding]
    report: Report
    prompt: Prompt | None


@dataclass(frozen=True)
class Reviewer:
    catalog: Catalog
    rules: Sequence[Rule]
    plan: Plan | None  # None to review the account
    locate: Locate

    async def review(self, client: "Client | None", progress: Progress, *, for_model: bool) -> Review:
        """With no client it is offline. Raises NubesError if the account cannot be listed."""
        # Were every rule to say "not checked" for an expired token, a CI job would pass.
        listing = await client.instances.listing() if client else []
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
        account = await read_account(client, lambda row: row.uid in uids) if client else Account([])
        return Review(findings, report, build_prompt(resources, account.instances, report, plan))

    def consult(self, prompt: Prompt) -> tuple[ModelAdvice, list[Fix]]:
        """A model that fails gives advice that holds only the error."""
        name = None
        try:
            model = Model.from_environment()
            name = model.name
            answer = read_answer(model.ask(prompt), prompt, self.locate)
        except ModelError as error:
            return ModelAdvice(model=name, error=str(error)), []
        return ModelAdvice(model=name, advice=answer.suggestions, dropped=answer.dropped), answer.fixes
