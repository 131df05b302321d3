"""Which findings the user has set aside: by `--accept-loss`, or by a `# nubes:ignore` comment."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from nubes.advisor.findings import Finding
from nubes.advisor.plan_file.contents import Block, Plan
from nubes.advisor.reports.document import Location, Skip
from nubes.advisor.resources import Resource
from nubes.advisor.rule import Rule
from nubes.common.messages import Text, tr
from nubes.common.terminal import one_line, quoted
from nubes.hcl.ignores import Ignore, ignores_of
from nubes.hcl.sources import Sources


class Skips:
    """Decides for each finding of a plan whether it counts."""

    def __init__(self, plan: Plan, sources: Sources, rules: Iterable[Rule], accepted: Sequence[str]) -> None:
        """`rules` are all that a comment may name, and `accepted` are the patterns of --accept-loss."""
        self._plan = plan
        self._rules = {rule.id: rule for rule in rules}
        self._accepted = accepted
        self._comments: dict[Block, list[Ignore]] = {
            block: ignores_of(sources, *block) for block in dict.fromkeys(plan.blocks.values())
        }

    def of(self, finding: Finding) -> Skip | None:
        if finding.is_loss and finding.checked:
            pattern = next((one for one in self._accepted if _matches(finding.resource, one)), None)
            return None if pattern is None else Skip(kind="accepted_loss", reason=one_line(pattern), location=None)
        comment = self.comment_on(finding.resource, finding.rule)
        if comment is None:
            return None
        place = Location(str(comment.place.file), comment.place.line)
        return Skip(kind="comment", reason=one_line(comment.reason), location=place)

    def comment_on(self, resource: Resource, rule_id: str) -> Ignore | None:
        """Returns the valid comment that silences a rule for a resource."""
        block = self._plan.blocks.get(resource)
        comments = self._comments[block] if block else []
        return next((one for one in comments if one.rule == rule_id and not self._fault(one)), None)

    def notes(self, findings: Sequence[Finding]) -> Iterator[Text]:
        """Says which comments and patterns have no effect."""
        for comment in dict.fromkeys(one for comments in self._comments.values() for one in comments):
            if fault := self._fault(comment):
                yield tr("{place}: this nubes:ignore has no effect. {fault}", place=comment.place, fault=fault)
        lost = [finding.resource for finding in findings if finding.is_loss and finding.checked]
        for pattern in dict.fromkeys(self._accepted):
            if not any(_matches(resource, pattern) for resource in lost):
                yield tr("--accept-loss {pattern} matches no loss in this plan.", pattern=one_line(pattern))

    def _fault(self, comment: Ignore) -> Text | None:
        if not comment.rule:
            return tr("Write the id of a rule after it, and then the reason.")
        if comment.rule not in self._rules:
            nearest = get_close_matches(comment.rule, self._rules, n=1, cutoff=0)[0]
            return tr(
                "There is no rule {unknown}. The nearest is {nearest}.", unknown=quoted(comment.rule), nearest=nearest
            )
        if self._rules[comment.rule].is_loss:
            return tr("A comment would accept every later loss too. Accept this one with --accept-loss.")
        if not comment.reason:
            return tr("Write the reason after the id of the rule.")
        return None


def _matches(resource: Resource, pattern: str) -> bool:
    """Whether the address fits. Only `*` is special, since brackets are a part of many addresses."""
    literal = pattern.strip().replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(resource.address or resource.label, literal)
