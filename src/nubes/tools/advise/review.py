"""One review: the rules over a plan or an account, the summary of the plan, then perhaps a model."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from nubes.advisor.ai.answer import read_answer
from nubes.advisor.ai.client import Model, ModelError
from nubes.advisor.ai.prompt import MOST_RESOURCES, Prompt, build_prompt, worth_showing
from nubes.advisor.engine import Engine, Progress
from nubes.advisor.findings import SEVERITIES, Finding
from nubes.advisor.fixes import AnyFix, Fix
from nubes.advisor.invocations import Invocation
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.document import PlanDocument
from nubes.advisor.plan_file.files import load_plan
from nubes.advisor.reports.document import Location, ModelAdvice, Report, build_report
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.api.account import Account, read_account
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Text
from nubes.common.secrets import Redactor
from nubes.common.translation import in_language
from nubes.hcl.sources import Sources
from nubes.tools.advise import inputs
from nubes.tools.advise.accounts import Accounts, PlannedAccount, blocks_in_use
from nubes.tools.advise.block_rules import BlockRules
from nubes.tools.advise.prices import Prices, read_prices
from nubes.tools.advise.skips import Skips
from nubes.tools.advise.summary import summarize
from nubes.tools.fix.rewrites import Fixer


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user can choose about a review."""

    folder: Path | None = None  # of the configuration
    rules_path: Path | None = None
    ignore: Sequence[str] = ()
    accept_loss: Sequence[str] = ()
    prices: Path | None = None
    offline: bool = False
    reads_token_files: bool = False  # see Accounts


async def review_plan_file(catalog: Catalog, file: Path, options: Options | None = None) -> Report:
    """Reviews a saved plan or its JSON. It prints nothing, and raises MessageError."""
    return (await Reviewer.prepare(catalog, file, options or Options()).review()).report


# Python 3.11's asyncio.run takes the repr of its result, and each finding's would spell out a catalogue entry.
@dataclass(frozen=True, repr=False)
class Review:
    """What the rules found, and the prompt if a model is to be asked."""

    findings: list[Finding]  # without those that are skipped or accepted
    report: Report
    prompt: Prompt | None = None
    unread: frozenset[str] = frozenset()  # the addresses of the resources whose account was not read

    @property
    def fixes(self) -> list[AnyFix]:
        return [fix for finding in self.findings for fix in finding.fixes]

    def reaches(self, severity: str) -> bool:
        """Whether a finding is this severe, or worse."""
        return any(is_at_least(finding.severity, severity) for finding in self.findings)


def is_at_least(severity: str, threshold: str) -> bool:
    ranks: dict[str, int] = {name: rank for rank, name in enumerate(SEVERITIES)}
    return ranks[severity] >= ranks[threshold]


@dataclass(frozen=True)
class Reviewer:
    """Reviews one plan, or the account."""

    catalog: Catalog
    options: Options
    plan: Plan | None  # None to review the account
    folder: Path  # of the configuration
    rules: BlockRules
    skips: Skips
    prices: Prices | None
    fixer: Fixer
    redactor: Redactor = field(default_factory=Redactor)  # it learns the tokens, and what the platform sends

    @classmethod
    def prepare(
        cls, catalog: Catalog, plan_file: Path | None, options: Options, document: PlanDocument | None = None
    ) -> Self:
        """Reads the plan, unless its `document` is given, and the files that the options name. Raises MessageError."""
        if options.folder:
            inputs.check_folder(options.folder)
        prices = read_prices(options.prices, catalog) if options.prices else None
        sources = Sources(inputs.configuration_folder(plan_file, options.folder))
        if plan_file and not document:
            document = load_plan(plan_file, sources.root)
        plan = inputs.open_plan(document, catalog, sources) if document else Plan()
        rules = BlockRules(catalog, blocks_in_use(plan), sources.root, options.rules_path, options.ignore)
        skips = Skips(plan, sources, rules.known, options.accept_loss)
        fixer = Fixer(plan, sources)
        return cls(catalog, options, plan if document else None, sources.root, rules, skips, prices, fixer)

    async def review(self, progress: Progress | None = None, *, for_model: bool = False) -> Review:
        """Runs the rules. Raises NubesError if no account can be listed."""
        plan = self.plan or Plan()
        finder = Accounts(plan, self.folder, self.redactor, self.options.reads_token_files)
        async with AsyncExitStack() as stack:
            is_offline = self.options.offline or (self.plan is not None and not plan.blocks)
            accounts = finder.offline() if is_offline else await finder.connect(stack)
            snapshots = [self._snapshot(account) for account in accounts]
            found: list[Finding] = []
            for account, snapshot in zip(accounts, snapshots, strict=True):
                engine = Engine(snapshot, self.rules.over(account.members, account.blocks[0]))
                found += await (engine.review_plan(progress) if self.plan else engine.review_account(progress))
            found.sort(key=lambda finding: (-SEVERITIES.index(finding.severity), not finding.checked))

            skips = [(finding, self.skips.of(finding)) for finding in found]
            findings = [finding for finding, skip in skips if not skip]
            notes: list[Text] = [*plan.notes, *self.rules.notes, *finder.notes(accounts), *self.skips.notes(found)]
            rows = [row for row in accounts[0].listing if row.service_id in self.catalog.instances]
            report_of = partial(build_report, findings, self.plan, len(plan.resources if self.plan else rows))
            # A plan with an error cannot be applied, and its totals would be those of a part.
            has_summary = self.plan is not None and not plan.document.errored
            report = report_of(
                self.fixer.locate,
                skipped=[(finding, skip) for finding, skip in skips if skip],
                notes=notes,
                summary=await summarize(plan, snapshots, self.prices) if has_summary else None,
            )
            prompt = None
            if for_model:
                with in_language("en"):
                    english = report_of(self.fixer.locate, notes=plan.notes)
                prompt = await self._prompt(accounts[0], snapshots[0], findings, english)
        unread = (resource.address for one in accounts if not one.client for resource in one.members)
        return Review(findings, report, prompt, frozenset(filter(None, unread)))

    def consult(self, prompt: Prompt) -> tuple[ModelAdvice, list[Fix]]:
        """Asks the model, and returns its advice and its edits. If it fails, the advice holds only the error."""
        name = None
        try:
            model = Model.from_environment()
            name = model.name
            answer = read_answer(model.ask(prompt), prompt, self.fixer.locate)
        except ModelError as error:
            return ModelAdvice(model=name, error=str(error)), []
        return ModelAdvice(model=name, advice=answer.suggestions, dropped=answer.dropped), answer.fixes

    def fallback(self, label: str) -> Location | None:
        """Returns the nearest place in the configuration for a resource that has no block, or for the account."""
        return self.fixer.fallback(self._by_label.get(label))

    @cached_property
    def _by_label(self) -> dict[str, Resource]:
        return {resource.label: resource for resource in (self.plan.blocks if self.plan else ())}

    def _snapshot(self, account: PlannedAccount) -> Snapshot:
        plan = self.plan or Plan()
        resources = [resource for resource in plan.resources if resource in account.members]
        invocations = [one for one in account.members if isinstance(one, Invocation)]
        return Snapshot(self.catalog, account.cloud(), resources, complete=plan.complete, invocations=invocations)

    async def _prompt(
        self, account: PlannedAccount, snapshot: Snapshot, findings: list[Finding], report: Report
    ) -> Prompt:
        rows = (row for row in account.listing if row.service_id in self.catalog.instances)
        resources = worth_showing(findings, self.plan, map(snapshot.resource_for, rows))
        uids = {resource.uid for resource in resources[:MOST_RESOURCES] if resource.row}
        read = await read_account(account.client, lambda row: row.uid in uids) if account.client else Account()
        return build_prompt(resources, read.instances, report, self.plan or Plan())
