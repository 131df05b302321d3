"""data "nubes_instances" """

from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema
from nubes.provider.data_sources.base import SERVICE_FORMS, STATUSES, SUMMARY, Source, output, summary_of
from nubes.provider.filters import check_filters, filtered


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
        check_filters(self.subject, config, STATUSES, diagnostics)

    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        rows = (await self.listing()).of(self.service_id(config))
        kept = filtered(rows, config)
        return {
            "ids": [row.uid for row in kept],
            "names": [row.name for row in kept],
            "instances": [summary_of(self.session.catalog, row) for row in kept],
        }
