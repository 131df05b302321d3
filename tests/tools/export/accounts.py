"""Accounts built in memory, and what an export decides about them."""

import json
import uuid

from nubes.api.account import Account
from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary
from nubes.catalog.catalog import load_catalog
from nubes.tools.export.configuration import configure
from nubes.tools.export.discovery import discover
from nubes.tools.export.folder import Folder
from nubes.tools.export.links import Links
from nubes.tools.export.owners import Owners
from nubes.tools.state.reader import entries_of

CATALOG = load_catalog([])


def instance(service, name, params=None, out=None, status="running"):
    return Instance(
        instance_uid=uid_of(name),
        display_name=name,
        service_id=service if isinstance(service, int) else CATALOG.find_service(service).id,
        explained_status=status,
        state={"params": params or {}, "out": out or {}},
    )


def uid_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def row_of(one):
    return InstanceSummary(instance_uid=one.uid, display_name=one.name, service_id=one.service_id)


def in_state(address, *, module="", mode="managed", provider="", entry=None, **attributes):
    """The entries of a state with one resource. `entry` adds keys such as `status` and `index_key`."""
    type_name, name = address.split(".")
    instances = [{"attributes": attributes, **(entry or {})}]
    resource = {"module": module, "mode": mode, "type": type_name, "name": name, "instances": instances}
    resource["provider"] = f'provider["terraform.local/nubes/nubes"]{provider}'
    return entries_of(json.dumps({"version": 4, "resources": [resource]}).encode())


class Export:
    def __init__(self, *instances, filtered_out=(), folder=None, state=(), catalog=CATALOG):
        everything, folder = (*instances, *filtered_out), folder or Folder()
        account = Account(Listing(map(row_of, everything)), {each.uid: each for each in instances})
        self.owners = Owners(catalog, account.listing, folder, state)
        self.discovery = discover(catalog, account, self.owners)
        self.links = Links(catalog, self.discovery, self.owners, {each.uid: each for each in everything})
        self.added = {
            each.resource.address: each for each in configure(self.discovery.found, self.links, folder.variables)
        }

    def depends_on(self):
        written = {address: each.resource.extra_arguments.get("depends_on") for address, each in self.added.items()}
        return {address: [each.text for each in needs] for address, needs in written.items() if needs}
