"""Findings and the account's summary during `terraform plan`. A plan with no change loads no rule and asks nothing."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from nubes.api.errors import StoppedError
from nubes.catalog.resource_types import ResourceType
from nubes.common.messages import Message, Paragraph, tr
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.session import Session

if TYPE_CHECKING:
    from nubes.advisor.engine import Engine
    from nubes.advisor.findings import Finding
    from nubes.advisor.resources import Resource
    from nubes.advisor.rule import Rule


class Preflight:
    """Runs the advisor's rules on each planned resource, and reports what they find as diagnostics."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mode = "warn"
        self._summary_is_due = True
        self._rules: list[Rule] | None = None
        self._engine: Engine | None = None
        self._unchanged: list[Resource] = []
        self._reported_skips: set[Hashable] = set()

    def configure(self) -> None:
        """Reads the settings of the checks. Raises SettingsError."""
        arguments = self._session.arguments
        self._mode = arguments.preflight
        self._summary_is_due = arguments.cloud_summary
        # A bad rule file or rule id must fail at once, and not on the day that something changes.
        if self._mode != "off" and (arguments.rules_path or arguments.ignore_findings):
            self._rules = self._load_rules()

    async def review(
        self,
        resource_type: ResourceType,
        prior: Object | None,
        config: Object | None,
        planned: Object | None,
        diagnostics: Diagnostics,
        *,
        reattaching: bool = False,
        replacing: bool = False,
        tainted: bool = False,
    ) -> None:
        """Adds a planned resource to the snapshot, and checks it if it changes."""
        # During apply Terraform plans again, and then only the resources that change. Nothing tells such a call from
        # a plan's until the first apply call, so no rule may be silent only because it saw an unrelated resource.
        if self._mode == "off" or self._session.apply_tracker.has_started or (prior is None and planned is None):
            return
        from nubes.advisor.findings import NotChecked
        from nubes.advisor.resources import Resource, written_in

        written, is_replaced = written_in(resource_type, config or {}), (replacing or tainted) and not reattaching
        resource = Resource.planned(resource_type, prior, planned, written=written, replacing=is_replaced)
        resource.reattaching = reattaching
        if self._engine is None and not resource.is_changing:
            self._unchanged.append(resource)
            return
        engine = self._engine = self._engine or self._start_engine()
        engine.snapshot.add(resource)
        if not resource.is_changing:
            return
        # A replacement is planned twice, and Terraform drops the warnings of the second call.
        is_shown = not (replacing and prior is None)
        try:
            if planned is None:
                # Removed blocks are planned in any order, and what uses this one may be among them.
                await self._session.plan_tracker.wait_for_plans()
            findings = await engine.review(resource, is_shown=is_shown)
            if not self._session.apply_tracker.has_started:
                self._report([one for one in findings if one.checked], diagnostics)
                if is_shown:
                    self._report_skipped([one for one in findings if not one.checked], diagnostics)
                if is_shown and planned is not None:
                    await self._summarize(engine, diagnostics)
        except StoppedError:
            return
        except Exception as error:
            # Any plan error blocks destroy as well, and a fault in a check must not.
            diagnostics.add_warning(
                Message(tr("not checked"), NotChecked.from_bug(error).message), subject=resource.label
            )

    def _load_rules(self) -> "list[Rule]":
        from nubes.advisor.rule_selection import chosen_rules

        arguments = self._session.arguments
        return chosen_rules(self._session.catalog, arguments.rules_path, arguments.ignore_findings)

    def _start_engine(self) -> "Engine":
        from nubes.advisor.cloud import Cloud
        from nubes.advisor.engine import Engine
        from nubes.advisor.snapshot import Snapshot

        session = self._session
        cloud = Cloud(lambda: session.client, session.arguments)
        snapshot = Snapshot(session.catalog, cloud, self._unchanged, complete=False)
        rules = self._load_rules() if self._rules is None else self._rules
        return Engine(snapshot, [rule for rule in rules if not rule.only_in_advise])

    async def _summarize(self, engine: "Engine", diagnostics: Diagnostics) -> None:
        from nubes.advisor.account_summary import summarize
        from nubes.advisor.findings import NotChecked

        if not self._summary_is_due:
            return
        self._summary_is_due = False
        try:
            listing = await engine.snapshot.cloud.listing()
            body = [summarize(self._session.catalog, listing.by_uid.values())]
        except NotChecked as reason:
            if reason.skip_reason in self._reported_skips:
                return
            self._reported_skips.add(reason.skip_reason)
            body = [tr("This is not checked, nor is any rule that needs the listing."), reason.message]
        remedy = tr("To turn this summary off, set cloud_summary = false.")
        diagnostics.add_warning(Message(tr("What is already in the Nubes account"), *body, remedies=[remedy]))

    def _report(self, findings: "Iterable[Finding]", diagnostics: Diagnostics) -> None:
        for finding in findings:
            message, subject = finding.as_diagnostic(), finding.resource.label
            if self._mode == "strict" and finding.severity == "error":
                remedy = tr('preflight = "strict" makes this an error. To go on, add the rule to ignore_findings.')
                diagnostics.add_error(message.extended(remedies=[remedy]), subject=subject, path=finding.attribute)
            else:
                diagnostics.add_warning(message, subject=subject, path=finding.attribute)

    def _report_skipped(self, findings: "Iterable[Finding]", diagnostics: Diagnostics) -> None:
        """Reports the skipped checks in one warning, since Terraform shows only the first with a given summary."""
        by_reason: dict[Hashable, list[Finding]] = {}
        for finding in findings:
            if finding.skip_reason not in self._reported_skips:
                by_reason.setdefault(finding.skip_reason, []).append(finding)
        self._reported_skips.update(by_reason)
        groups = list(by_reason.values())
        if not groups:
            return
        body: list[Paragraph] = []
        for group in groups:
            body += [*group[0].message.body, f"  rule: {', '.join(finding.rule for finding in group)}"]
        if any(group[0].is_for_advise for group in groups):
            body.append(tr("Run `nubes advise` on the saved plan: it has the whole graph."))
        if not all(group[0].is_for_advise for group in groups):
            body.append(
                tr("Other rules and resources of this plan may be skipped for the same reason. It is said only here.")
            )
        first = groups[0][0]
        message = Message(first.message.headline, *body, facts={"severity": "info"})
        diagnostics.add_warning(message, subject=first.resource.label)
