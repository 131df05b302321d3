"""data "nubes_instances" """

import re

from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema
from nubes.provider.data_sources.base import SERVICE_FORMS, STATUSES, SUMMARY, Source, output, summary_of
from nubes.values.basics import name_key


class InstancesSource(Source):
    type_name = "nubes_instances"
    schema = Schema(
        description="The instances that pass every filter. It costs one listing. Deleted ones never show.",
        attributes={
            "service": Attribute("string", f"Only this service. {SERVICE_FORMS}", optional=True),
            "status": Attribute("string", f"Only this status. {SUMMARY['status'].description}", optional=True),
            "name_regex": Attribute("string", "Only names in which this Python pattern is found.", optional=True),
            "ids": output(("list", "string"), "Their UUIDs, in the order of `instances`."),
            "names": output(("list", "string"), "Their display names, in the same order."),
            "instances": output(Nested(SUMMARY, "list"), "By name, then UUID."),
        },
    )

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        if isinstance(status := config["status"], str) and status not in STATUSES:
            diagnostics.add_error(
                Message(
                    tr("no such status"),
                    tr("{value} is not one of: {choices}.", value=quoted(status), choices=", ".join(STATUSES)),
                ),
                subject=self.subject,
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
                    subject=self.subject,
                    path=("name_regex",),
                )

    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        rows = (await self.listing()).of(self.service_id(config))
        pattern = re.compile(config["name_regex"] or "")
        kept = [row for row in rows if config["status"] in (None, row.status) and pattern.search(row.name)]
        kept.sort(key=lambda row: (name_key(row.name), row.uid))
        return {
            "ids": [row.uid for row in kept],
            "names": [row.name for row in kept],
            "instances": [summary_of(self.session.catalog, row) for row in kept],
        }
