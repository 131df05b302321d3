"""data "nubes_instance" """

from typing import TYPE_CHECKING

from nubes.api.errors import RefusedError
from nubes.api.models import Status
from nubes.catalog.catalog import Catalog
from nubes.common.json_values import is_uuid
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.engine.plan.named_outputs import named_values
from nubes.engine.plan.outputs import outputs_of
from nubes.engine.plan.references import uid_by_name
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Object, Schema
from nubes.provider.data_sources.base import SERVICE_FORMS, SUMMARY, Source, output, summary_of
from nubes.provider.schemas import OUTPUTS, named_output

if TYPE_CHECKING:
    from nubes.provider.session import Session
from nubes.provider.secret_outputs import SECRET_MAPS, vault_for_state


def _selector(description: str) -> Attribute:
    return Attribute("string", description, optional=True, computed=True)


def _schema(catalog: Catalog) -> Schema:
    named = {}
    for name, namesakes in catalog.named_outputs.items():
        services = ", ".join(f"`{service.name}`" for service, _ in namesakes)
        named[name] = named_output(namesakes[0][1], f"As on the resource of {services}. Null for other services.")
    return Schema(
        description="One instance, by its UUID or its name, with its status, parameters and outputs.",
        attributes={
            **SUMMARY,
            "id": _selector("The UUID. Give this or `resource_name`."),
            "resource_name": _selector("The display name, ignoring case. It must fit one instance."),
            "service": _selector(f"Look only in this service. {SERVICE_FORMS}"),
            "operations": output(("list", "string"), "The operations that the instance offers now."),
            **named,
            **OUTPUTS,
        },
    )


class InstanceSource(Source):
    type_name = "nubes_instance"

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.schema = _schema(session.catalog)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        if (config["id"] is None) == (config["resource_name"] is None) and ... not in config.values():
            diagnostics.add_error(
                Message(tr("which instance?"), remedies=[tr("Set exactly one of id and resource_name.")]),
                subject=self.subject,
            )
        if isinstance(config["id"], str) and not is_uuid(config["id"]):
            diagnostics.add_error(
                Message(
                    tr("id is not valid"),
                    tr("id: {value} is not a UUID.", value=quoted(config["id"])),
                    remedies=[tr("For a name, use resource_name.")],
                ),
                subject=self.subject,
                path=("id",),
            )
        if isinstance(config["resource_name"], str) and not config["resource_name"].strip():
            diagnostics.add_error(
                Message(tr("resource_name is empty"), remedies=[tr("Give an instance's display name.")]),
                subject=self.subject,
                path=("resource_name",),
            )

    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        instances, service_id = self.session.client.instances, self.service_id(config)
        uid = config["id"] or uid_by_name(await self.listing(), service_id, config["resource_name"], "resource_name")
        instance = await instances.read(uid, fresh=self.fresh)
        if instance is None or instance.status is Status.DELETED:
            raise RefusedError(
                tr("no such instance"),
                tr("Instance {uid} is deleted or unknown.", uid=uid),
                remedies=[tr("Check the UUID.")],
            )
        if service_id is not None and instance.service_id not in (None, service_id):
            raise RefusedError(
                tr("the instance is of another service"),
                tr("Instance {uid} is of service {id}.", uid=uid, id=instance.service_id),
                remedies=[tr("Correct `service`, or leave it out.")],
            )
        service = self.session.catalog.service_or_generic(instance.service_id or 0)
        secrets, failures = await vault_for_state(self.session, service, instance, fresh=self.fresh)
        if failures:
            diagnostics.add_warning(
                Message(
                    tr("some secrets could not be read"),
                    tr(
                        "vault_secrets lacks {names}. This is the first failure:",
                        names=", ".join(map(quoted, failures)),
                    ),
                    next(iter(failures.values())).message,
                    remedies=[tr("If the configuration needs one of them, run again later.")],
                ),
                subject=f"{self.subject} {quoted(instance.name)}",
            )
        outputs = outputs_of(service, instance, secrets)
        if not self.session.arguments.secrets_in_state:
            outputs |= dict.fromkeys(SECRET_MAPS)
        outputs |= named_values(service.named_outputs, outputs["state_out_flat"])
        operations = sorted(offer.operation for offer in instance.available_operations or ())
        return summary_of(self.session.catalog, instance) | outputs | {"operations": operations}
