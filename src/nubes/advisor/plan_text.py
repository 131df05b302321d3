"""Joins the resources of a plan to the text of its configuration."""

from nubes.advisor.resources import Resource
from nubes.hcl.addresses import Address


def address_of(resource: Resource) -> Address | None:
    """Takes the address of a resource apart. None if it has none, or if it is not that of a resource."""
    address = Address.parse(resource.address or "")
    return address if address.header[0] == "resource" and len(address.header) == 3 else None
