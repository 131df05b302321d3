"""What the page of the action nubes_operation says beyond its schema."""

from collections.abc import Iterator

from nubes.catalog.catalog import Catalog
from nubes.catalog.model import Operation
from nubes.provider.actions.checks import refusal
from scripts.docgen.markdown import code, codes, resource_link, section, table

NOTE = "It needs Terraform 1.14 or later. Guide: [Run an operation](../guides/actions.md)."


def operations(catalog: Catalog) -> str:
    return section(
        "Operations",
        "Each operation is followed by the codes of its parameters. The data source "
        "[`nubes_service`](../data-sources/service.md) gives their types and limits. `modify` is left out here: it "
        "takes the parameters that the resource can change in place.",
        table(["Instance", "Operations"], _rows(catalog)),
    )


def _rows(catalog: Catalog) -> Iterator[list[str]]:
    for resource_type in sorted(catalog.instances.values(), key=lambda each: each.type_name):
        allowed = [
            operation
            for operation in resource_type.service.platform_operations
            if operation.name != "modify" and refusal(operation.name, operation) is None
        ]
        if allowed:
            yield [resource_link(resource_type.type_name, "../resources/"), "; ".join(map(_described, allowed))]


def _described(operation: Operation) -> str:
    text = code(operation.name) + (", which **loses data**" if operation.loses_data else "")
    return f"{text} ({codes(param.code for param in operation.params)})" if operation.params else text
