"""The resource identity of an instance. It is the UUID alone, since a name can pass to another instance."""

from nubes.catalog.catalog import Catalog
from nubes.common.json_values import is_uuid
from nubes.common.messages import tr
from nubes.common.terminal import quoted
from nubes.plugin.contract import Identity, ProviderError
from nubes.plugin.schema import Attribute, Object, Schema


class InstanceIdentity:
    schema = Schema({"id": Attribute("string", "The instance's UUID.", required=True)})

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name

    def of(self, state: Object) -> Object | None:
        uid = state.get("id")
        return {"id": uid.lower()} if isinstance(uid, str) else None

    def import_id(self, identity: Object) -> str:
        uid: str = identity["id"] or ""
        if not is_uuid(uid.strip()):
            raise ProviderError(
                tr("the identity is not valid"),
                tr("Its id must be the instance's UUID, and {value} is not one.", value=quoted(uid)),
                remedies=[
                    tr("Write the UUID. `terraform query` and `nubes inventory` show it."),
                    tr("To import by name, replace `identity` with the import block's own `id` argument."),
                ],
                subject=self._type_name,
            )
        return uid


def identities(catalog: Catalog) -> dict[str, Identity]:
    return {each.type_name: InstanceIdentity(each.type_name) for each in catalog.instances.values()}
