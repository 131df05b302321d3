"""data "nubes_service" """

from nubes.api.errors import NubesError, RequestError, SettingsError
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.messages import Message, Text, tr
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema
from nubes.provider.data_sources.base import SERVICE_FORMS, Source, output

_PARAMETER = {
    "name": output("string", "The attribute of the resource, with a dot before a field."),
    "code": output("string", "What the platform calls it."),
    "type": output("string", "The platform's type, such as `integer > 0`."),
    "description": output("string", "A few words, where the catalogue has them."),
    "required": output("bool", "Whether a create needs it written."),
    "default": output("string", "Null if it has none, or a random one."),
    "values": output(("list", "string"), "The allowed values. Empty if they are not limited to a list."),
    "min": output("number", "The least value, if there is a limit."),
    "max": output("number", "The greatest value, if there is a limit."),
    "create_only": output("bool", "Whether it is fixed once the instance exists."),
    "sensitive": output("bool", "Whether it holds a secret."),
    "refers_to": output("string", "For a reference, the service of its target."),
}


class ServiceSource(Source):
    type_name = "nubes_service"
    schema = Schema(
        description="What a service offers, from the provider's catalogue, and where this account may run it.",
        attributes={
            "service": Attribute("string", SERVICE_FORMS, required=True),
            "service_id": output("number", "The service's id."),
            "name": output("string", "The service's name."),
            "title": output("string", "As the personal cabinet calls it."),
            "resource_type": output("string", "The resource type that manages its instances."),
            "operations": output(("list", "string"), "Such as `create`, `suspend` and `create_user`."),
            "parameters": output(Nested(_PARAMETER, "list"), "Those of its resource type, as on create."),
            "realms": output(
                ("list", "string"),
                "The realms on offer to this account. Empty if the service takes none. "
                "Null, with a warning, if the platform does not say.",
            ),
        },
    )

    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        catalog = self.session.catalog
        resource_type = catalog.instances.get(self.service_id(config) or 0)
        if resource_type is None:
            raise NubesError(
                tr("no such service"),
                tr("The catalogue lacks it."),
                remedies=[tr("Add its file to NUBES_CATALOG_PATH.")],
            )
        service = resource_type.service
        takes_realm = any(spec.param.realm for spec in resource_type.attributes.values())
        return {
            "service_id": service.id,
            "name": service.name,
            "title": service.service.title,
            "resource_type": resource_type.type_name,
            "operations": sorted(operation.name for operation in service.platform_operations),
            "parameters": [_parameter(catalog, spec) for spec in resource_type.attributes.values()],
            "realms": await self._realms(service.id, service.name, diagnostics) if takes_realm else [],
        }

    async def _realms(self, service_id: int, name: str, diagnostics: Diagnostics) -> list[str] | None:
        try:
            if realms := await self.session.client.instances.realms(service_id):
                return realms
            reason: Text | Message = tr("The platform names none.")
        except (RequestError, SettingsError) as error:
            reason = error.message
        summary = tr("the realms of {service} were not checked", service=name)
        diagnostics.add_warning(Message(summary, reason, tr("The attribute realms is null.")), subject=self.subject)
        return None


def _parameter(catalog: Catalog, spec: AttributeSpec) -> Object:
    param = spec.param
    target = catalog.services.get(param.ref or 0)
    return {
        "name": spec.name,
        "code": spec.path,
        "type": param.type,
        "description": param.about,
        "required": "create" in spec.by_role and param.required and not param.has_default,
        "default": param.default if param.default and param.random_default is None else None,
        "values": list(param.values),
        "min": param.min,
        "max": param.max,
        "create_only": spec.create_only,
        "sensitive": spec.sensitive,
        "refers_to": target.name if target else None,
    }
