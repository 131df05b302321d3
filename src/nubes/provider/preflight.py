"""Findings and the account's summary during `terraform plan`. A plan with no change loads no rule and asks nothing."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nubes.api.errors import StoppedError
from nubes.catalog.resource_types import ResourceType
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.session import Session

if TYPE_CHECKING:
    from nubes.advisor.engine import Engine
    from nubes.advisor.findings import Finding
    from nubes.advisor.resources import Resource
    from nubes.advisor.rule import Rule

_log = logging.getLogger(__name__)


class Preflight:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._mode = "warn"
        self._summary_is_due = True
        self._rules: list[Rule] | None = None
        self._engine: Engine | None = None
        self._unchanged: list[Resource] = []
        self._reported_skips: set[str] = set()

    def configure(self) -> None:
        """Raises SettingsError."""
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
        # During apply Terraform plans again, and then only the resources that change. Nothing tells such a call from
        # a plan's until the first apply call, so no rule may be silent only because it saw an unrelated resource.
        if self._mode == "off" or self._session.apply_tracker.has_started or (prior is None and planned is None):
            return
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
            _log.exception("a check failed")
            detail = f"A check failed with {error!r}. This is a bug in the provider: please report it."
            diagnostics.warning(f"{resource.label}: not checked", detail)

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
        return Engine(snapshot, self._load_rules() if self._rules is None else self._rules)

    async def _summarize(self, engine: "Engine", diagnostics: Diagnostics) -> None:
        from nubes.advisor.account_summary import summarize
        from nubes.advisor.findings import NotChecked

        if not self._summary_is_due:
            return
        self._summary_is_due = False
        try:
            text = summarize(self._session.catalog, await engine.snapshot.cloud.listing())
        except NotChecked as reason:
            if reason.skip_reason in self._reported_skips:
                return
            self._reported_skips.add(reason.skip_reason)
            text = f"This is not checked, nor is any rule that needs the listing. {reason}"
        way_out = "To turn this summary off, set cloud_summary = false."
        diagnostics.warning("What is already in the Nubes account", f"{text}\n\n{way_out}")

    def _report(self, findings: "Iterable[Finding]", diagnostics: Diagnostics) -> None:
        for finding in findings:
            if self._mode == "strict" and finding.severity == "error":
                way_out = 'preflight = "strict" makes this an error. To go on, add the rule to ignore_findings.'
                diagnostics.error(finding.summary, f"{finding.detail}\n\n{way_out}", finding.attribute)
            else:
                diagnostics.warning(finding.summary, finding.detail, finding.attribute)

    def _report_skipped(self, findings: "Iterable[Finding]", diagnostics: Diagnostics) -> None:
        """In one warning, since Terraform shows only the first of those that share a summary."""
        by_reason: dict[str, list[Finding]] = {}
        for finding in findings:
            if finding.skip_reason not in self._reported_skips:
                by_reason.setdefault(finding.skip_reason, []).append(finding)
        self._reported_skips.update(by_reason)
        if groups := list(by_reason.values()):
            parts = [f"{same[0].evidence}\n  rule: {', '.join(one.rule for one in same)}" for same in groups]
            note = "  severity: info\n\nOther rules and resources of this plan may lack the same. It is said only here."
            diagnostics.warning(groups[0][0].summary, "\n".join([*parts, note]))
