"""The arguments that `-generate-config-out` writes. An argument that is left out keeps the cloud's value."""

from collections.abc import Mapping

from nubes.catalog.resource_types import BaseType
from nubes.plugin.schema import Attribute, Object, Schema
from nubes.provider.planning import with_values
from nubes.provider.schemas import flags_of
from nubes.values.attributes import from_attributes, get_attribute
from nubes.values.secret_params import is_secret
from nubes.values.validation import problems_in_any_role


def generated_config(resource_type: BaseType, schema: Schema, state: Object) -> Object:
    """The configuration that plans no change for an imported state, and holds no secret."""
    attributes = schema.attributes
    config = without_secrets(resource_type, attributes, state)
    config |= {name: None for name, each in attributes.items() if not (each.required or each.optional)}
    # Written out, the default of keep_on_destroy would no longer follow suspend_on_destroy.
    config |= dict.fromkeys(flags_of(resource_type))
    return _without_refused(resource_type, config)


def without_secrets(resource_type: BaseType, attributes: Mapping[str, Attribute], state: Object) -> Object:
    """The state with null for all that is sensitive, and for each ordinary parameter that holds a credential."""
    values = from_attributes(resource_type, state)
    secret = [path for path, value in values.items() if is_secret(resource_type.attributes[path], value)]
    state = with_values(resource_type, state, dict.fromkeys(secret))
    return state | {name: None for name, each in attributes.items() if each.sensitive}


def _without_refused(resource_type: BaseType, config: Object) -> Object:
    """Leaves out the optional values that the cloud holds and validation would refuse, such as a retired version."""
    refused = [
        path
        for path, spec in resource_type.attributes.items()
        if not spec.required and problems_in_any_role(spec, get_attribute(config, spec))
    ]
    return with_values(resource_type, config, dict.fromkeys(refused))
