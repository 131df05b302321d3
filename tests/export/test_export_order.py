"""The `depends_on` that an export writes."""

from nubes.catalog.catalog import load_catalog

CATALOG = load_catalog([])


def test_the_shipped_order_names_only_types_that_exist():
    holders = [each for service in CATALOG.services.values() for each in (service.service, *service.operations)]
    named = {type_name for holder in holders for type_name in holder.create_after}
    assert named
    assert named <= CATALOG.kinds.keys()
