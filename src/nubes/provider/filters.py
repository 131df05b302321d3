"""The filters `status` and `name_regex`, which `nubes_instances` and the list resources share."""

import re
from collections.abc import Iterable, Sequence

from nubes.api.models import InstanceSummary
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.values.basics import name_key


def check_filters(subject: str, config: Object, statuses: Sequence[str], diagnostics: Diagnostics) -> None:
    if isinstance(status := config["status"], str) and status not in statuses:
        diagnostics.add_error(
            Message(
                tr("no such status"),
                tr("{value} is not one of: {choices}.", value=quoted(status), choices=", ".join(statuses)),
            ),
            subject=subject,
            path=("status",),
        )
    if isinstance(pattern := config["name_regex"], str):
        try:
            re.compile(pattern)
        except (re.error, OverflowError) as error:
            diagnostics.add_error(
                Message(
                    tr("name_regex is not valid"),
                    str(error),
                    remedies=[tr('Write a regular expression, as in "^prod-".')],
                ),
                subject=subject,
                path=("name_regex",),
            )


def filtered(rows: Iterable[InstanceSummary], config: Object) -> list[InstanceSummary]:
    """The instances that pass both filters, by name and then by UUID."""
    pattern = re.compile(config["name_regex"] or "")
    kept = [row for row in rows if config["status"] in (None, row.status) and pattern.search(row.name)]
    return sorted(kept, key=lambda row: (name_key(row.name), row.uid))
