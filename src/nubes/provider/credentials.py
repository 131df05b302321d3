"""ephemeral "nubes_credentials" """

from nubes.api.errors import RefusedError
from nubes.api.models import Instance, Status
from nubes.common.json_values import is_uuid
from nubes.common.messages import Message, bullets, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.credentials import password_fields, password_of
from nubes.engine.plan.references import uid_by_name
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Object, Schema
from nubes.provider.session import Session

_NOT_THERE = (Status.NOT_CREATED, Status.CREATING, Status.DELETED)


class _MissingError(RefusedError):
    """The instance, the user or the password is not there, and may be by the time of the apply."""


class Credentials:
    """Reads an instance's secrets from its vault, for a plan or an apply that stores none of them."""

    type_name = "nubes_credentials"
    schema = Schema(
        description="The secrets of an instance or of one of its users. Terraform keeps them in no plan and no state.",
        attributes={
            "instance": Attribute("string", "The instance's UUID or name.", required=True),
            "username": Attribute("string", "The user whose password is wanted, ignoring case.", optional=True),
            "password": Attribute(
                "string",
                "The user's password. Without `username`, the administrator's, or null if the vault has none.",
                computed=True,
                sensitive=True,
            ),
            "secrets": Attribute(
                ("map", "string"), "All the secrets of the instance's vault, by name.", computed=True, sensitive=True
            ),
        },
    )

    def __init__(self, session: Session) -> None:
        self._session = session

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        remedies = {
            "instance": tr("Give an instance's UUID or name."),
            "username": tr("Give a user's name, or leave it out for the administrator's password."),
        }
        for name, remedy in remedies.items():
            if isinstance(config[name], str) and not config[name].strip():
                message = Message(tr("{name} is empty", name=name), remedies=[remedy])
                diagnostics.add_error(message, subject=f"ephemeral.{self.type_name}", path=(name,))

    async def open(self, config: Object, diagnostics: Diagnostics) -> Object | None:
        self._session.redactor.keep_visible(config["instance"])
        subject = self._label(config)
        async with self._session.reporting(subject, diagnostics):
            try:
                return config | await self._read(config, subject, diagnostics)
            except _MissingError as error:
                if self._is_applying:
                    raise
                # An apply opens them before its first change too, and nothing tells that from a plan.
                self._session.lacks_credentials = True
                later = tr(
                    "The credentials are unknown for now (in OpenTofu, null). An apply reads them again, and sends no "
                    "write-only value while they are missing."
                )
                diagnostics.add_warning(error.message.extended(later), subject=subject)
                return config | {"password": UNKNOWN, "secrets": UNKNOWN}
        return None

    @property
    def _is_applying(self) -> bool:
        return self._session.apply_tracker.has_started

    def _label(self, config: Object) -> str:
        target = self._session.instance_names.get(config["instance"].strip().lower(), config["instance"])
        user = f" {quoted(config['username'])}" if config["username"] else ""
        return str(tr("{resource} on {parent}", resource=f"ephemeral.{self.type_name}{user}", parent=quoted(target)))

    async def _read(self, config: Object, subject: str, diagnostics: Diagnostics) -> Object:
        instance, username = await self._find(config["instance"]), config["username"]
        service = self._session.catalog.service_or_generic(instance.service_id or 0)
        secrets, failures = await self._session.client.instances.readable_secrets(
            instance, service.service.accounts_secret, fresh=self._is_applying
        )
        password = password_of(service, secrets, username)
        unread = Message(
            tr("some secrets cannot be read from the vault"),
            bullets(Message(quoted(field), error.message) for field, error in failures.items()),
            remedies=[tr("If the configuration needs one of them, run again later.")],
        )
        if password is None and password_fields(service, failures, username):
            raise _MissingError(unread)
        if password is None and username is not None:
            raise _MissingError(
                tr("the vault has no password for this user"),
                tr("Instance {name} has none for {user}.", name=quoted(instance.name), user=quoted(username)),
                remedies=[
                    tr("If this configuration creates the user, take username from that resource."),
                    tr("Otherwise check username."),
                ],
            )
        if failures:
            diagnostics.add_warning(unread, subject=subject)
        return {"password": password, "secrets": secrets}

    async def _find(self, target: str) -> Instance:
        instances, uid = self._session.client.instances, target
        remedy = tr("If this configuration creates the instance, write its id. Otherwise check instance.")
        if not is_uuid(target):
            listing = await instances.listing(fresh=self._is_applying)
            try:
                uid = uid_by_name(listing, None, target, "instance")
            except RefusedError as error:
                if listing.named(None, target):
                    raise
                raise _MissingError(error.message.headline, *error.message.body, remedies=[remedy]) from None
        instance = await instances.read(uid, fresh=self._is_applying)
        if instance is None or instance.status in _NOT_THERE:
            raise _MissingError(
                tr("no such instance"),
                tr("Instance {uid} is deleted, unknown, or not created yet.", uid=uid),
                remedies=[remedy],
            )
        return instance
