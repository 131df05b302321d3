"""What a check found, and the report that is safe to send to others."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from nubes import __version__
from nubes.api.models import Instance, InstanceSummary
from nubes.common.secrets import Redactor

FORMAT = 1

Verdict: TypeAlias = Literal["ok", "warning", "failed", "skipped"]
Subject: TypeAlias = tuple[InstanceSummary | Instance, str]  # an instance, and what is to be said of it


@dataclass(frozen=True)
class Check:
    id: str  # "<group>.<name>"
    verdict: Verdict
    summary: str
    remedy: str = ""
    details: Sequence[str] = ()
    instances: Sequence[Subject] = ()

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]


def overall(checks: Iterable[Check]) -> Verdict:
    verdicts = {check.verdict for check in checks}
    return "failed" if "failed" in verdicts else "warning" if "warning" in verdicts else "ok"


def document(checks: Sequence[Check], redactor: Redactor) -> dict[str, Any]:
    """Instances appear by UUID alone, since their names can tell of the user's business."""

    def shared(text: str) -> str:
        home = str(Path.home())
        return redactor.redact(text if home == "/" else text.replace(f"{home}/", "~/"))

    return {
        "format": FORMAT,
        "nubes": __version__,
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "status": overall(checks),
        "checks": [
            {
                "id": check.id,
                "status": check.verdict,
                "summary": shared(check.summary),
                "remedy": shared(check.remedy),
                "details": [shared(detail) for detail in check.details],
                "instances": [
                    {"uid": subject.uid, "service_id": subject.service_id, "note": shared(note)}
                    for subject, note in check.instances
                ],
            }
            for check in checks
        ],
    }
