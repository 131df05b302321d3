"""Which secret attributes can also be written as write-only arguments."""

from dataclasses import dataclass

from nubes.catalog.resource_types import AttributeSpec, BaseType, OperationType, SubresourceType


@dataclass(frozen=True, slots=True)
class WriteOnlySpec:
    """A secret `x`, and the names of `x_wo` and `x_wo_version` beside it."""

    secret: AttributeSpec

    @property
    def plain(self) -> str:
        return self.secret.name

    @property
    def value(self) -> str:
        return f"{self.plain}_wo"

    @property
    def version(self) -> str:
        return f"{self.plain}_wo_version"


def write_only_specs(resource_type: BaseType) -> list[WriteOnlySpec]:
    """The top-level secrets of an instance, a subresource or a modifier."""
    if isinstance(resource_type, OperationType):
        return []
    key = resource_type.key if isinstance(resource_type, SubresourceType) else ()
    specs = []
    for secret in resource_type.attributes.values():
        # A destroy gets no configuration, so what it needs must be in the state.
        is_needed_by_destroy = secret.path in key or "delete" in secret.by_role or secret.param.list_key
        if secret.sensitive and len(secret.attribute) == 1 and not is_needed_by_destroy:
            specs.append(WriteOnlySpec(secret))
    taken = {each.attribute[0] for each in resource_type.attributes.values()} if specs else set()
    return [spec for spec in specs if taken.isdisjoint((spec.value, spec.version))]
