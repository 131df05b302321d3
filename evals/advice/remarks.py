"""What a plan or a review said, and whether it is about a case's fault."""

import re
from dataclasses import dataclass

from evals.advice.dataset import Fault
from tests.support import Result

_KEYS = re.compile(r"\[[^]]*]")
# These lines name other resources and rules, whose names would pass for the fault's words.
_TRAILER = re.compile(r"^\s*(chain|rule):.*$", re.MULTILINE)


@dataclass(frozen=True)
class Remark:
    severity: str
    resource: str | None
    title: str
    detail: str

    def __str__(self) -> str:
        return " ".join(f"{self.severity}: {self.resource or '-'}: {self.title} {self.detail}".split())

    @property
    def is_alarm(self) -> bool:
        return self.severity != "info"

    def is_about(self, fault: Fault) -> bool:
        text = " ".join(f"{self.title} {_TRAILER.sub('', self.detail)}".split())
        has_words = all(re.search(words, text, re.IGNORECASE) for words in fault.words)
        return has_words and any(map(self._is_on, fault.about))

    def _is_on(self, address: str) -> bool:
        if self.resource is None:
            # Terraform gives no address for a delete, so the type in the title has to do.
            return self.title.split(" ")[0] in re.findall(r"nubes_\w+", address)
        # Validation comes before count and for_each, so its addresses have no keys.
        forms = (address, _KEYS.sub("", address))
        return any(re.fullmatch(re.escape(form).replace(r"\*", ".*"), self.resource) for form in forms)


def of_plan(plan: Result) -> list[Remark]:
    """The plan's errors and warnings, without the account's summary and "not checked"."""
    remarks = []
    for found in plan.diagnostics:
        is_summary = "account" in found.summary and "nubes_" not in found.summary
        if found.severity == "error" or not (is_summary or "not checked" in found.summary.lower()):
            # A plan shows a finding of any severity as a warning.
            severity = "info" if "severity: info" in found.detail else found.severity
            remarks.append(Remark(severity, found.address, found.summary, found.detail))
    return remarks


def of_review(review: Result) -> list[Remark]:
    """The findings of `nubes advise --format json`, without "not checked". There are none if it refused the plan."""
    findings = review.json()["findings"] if review.stdout.strip() else []
    return [
        Remark(found["severity"], found["resource"], found["title"], f"{found['evidence']}\n{found['remedy']}")
        for found in findings
        if found["checked"]
    ]
