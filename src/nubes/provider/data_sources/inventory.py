"""data "nubes_inventory" """

import msgspec

from nubes.api.account import read_account
from nubes.common.messages import Message, tr
from nubes.common.translation import in_language
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.provider.data_sources.base import STATUSES, Source, output


class InventorySource(Source):
    type_name = "nubes_inventory"
    schema = Schema(
        description="The account, without secrets. It reads every instance: to count, `nubes_instances` is cheaper.",
        attributes={
            "instance_count": output("number", "How many instances are not deleted."),
            "count_by_service": output(("map", "number"), "By service name. Every service of the catalogue has a key."),
            "count_by_status": output(("map", "number"), "By status. Every status has a key."),
            "totals": output(("map", "number"), "Ordered capacity, such as `vdc_cpu` and `vm_memory_gb`."),
            "complete": output("bool", "False if an instance could not be read, so that `totals` are too low."),
            "json": output("string", "The versioned document that `nubes inventory --json` prints."),
        },
    )

    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        from nubes.tools.inventory.document import build_inventory

        catalog = self.session.catalog
        account = await read_account(self.session.client, fresh=self.fresh)
        # The document goes into the state, which must not change with the language of whoever plans.
        with in_language("en"):
            inventory = build_inventory(catalog, account)
        if unread := [entry for entry in inventory.instances if entry.error]:
            reason = account.failures[unread[0].id].message.headline
            diagnostics.add_warning(
                Message(
                    tr("some instances were not checked"),
                    tr("{count} could not be read, so totals leave them out and complete is false.", count=len(unread)),
                    tr("The first is {uid}: {reason}.", uid=unread[0].id, reason=reason),
                ),
                subject=self.subject,
            )
        services = [service.name for service in catalog.services.values()]
        return {
            "instance_count": inventory.counts.instances,
            "count_by_service": dict.fromkeys(services, 0) | inventory.counts.by_service,
            "count_by_status": dict.fromkeys(STATUSES, 0) | inventory.counts.by_status,
            "totals": inventory.totals,
            "complete": inventory.complete,
            "json": msgspec.json.encode(inventory).decode(),
        }
