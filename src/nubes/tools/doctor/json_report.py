"""Renders the checks as the JSON report, which is safe to send to others."""

import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nubes import __version__
from nubes.common.messages import Paragraph
from nubes.common.secrets import Redactor
from nubes.tools.doctor.check import Check, overall

FORMAT = 1


def document(checks: Sequence[Check], redactor: Redactor) -> dict[str, Any]:
    """Builds the report. Instances appear by UUID alone, since their names can reveal the user's business."""

    def render(paragraph: Paragraph) -> str:
        text, home = str(paragraph), str(Path.home())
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
                "summary": render(check.summary),
                "remedy": render(check.remedy),
                "details": [render(detail) for detail in check.details],
                "instances": [
                    {"uid": subject.uid, "service_id": subject.service_id, "note": render(note)}
                    for subject, note in check.instances
                ],
            }
            for check in checks
        ],
    }
