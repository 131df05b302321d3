"""The arguments of the action nubes_operation."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nubes.catalog.catalog import Catalog
from nubes.catalog.model import Params
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.plugin.schema import Attribute, Object, Schema
from nubes.provider.actions.checks import operation_name, refusal

SCHEMA = Schema(
    description="Runs one operation on an instance, such as a restart, a backup or a recovery, and shows its stages.",
    attributes={
        "instance": Attribute("string", "The instance's UUID, or its name, ignoring case.", required=True),
        "operation": Attribute(
            "string", "The platform's name for the operation. `backup` stands for `create_backup`.", required=True
        ),
        "params": Attribute(
            ("map", "string"),
            "Its parameters, by the platform's codes. Write an object or a list with `jsonencode`. "
            "What you leave out keeps the instance's value, or gets its default.",
            optional=True,
        ),
        "params_wo": Attribute(
            ("map", "string"),
            "Further parameters, which are secret. They are write-only: they may be ephemeral, and no plan has them.",
            optional=True,
            write_only=True,
        ),
        "service": Attribute(
            "string",
            "The instance's service, by its name, id or resource type. It tells namesakes apart, and lets a plan "
            "check the operation while `instance` is unknown.",
            optional=True,
        ),
        "operation_timeout": Attribute(
            "string", "How long to wait for the job, such as `2h`. Default: the provider's.", optional=True
        ),
        "log_level": Attribute(
            "string", "What is shown of the job: `none`, `info` or `debug`. Default: the provider's.", optional=True
        ),
    },
)


@dataclass(frozen=True)
class WrittenParams:
    """The operation's parameters, by their codes as written. A value may be unknown."""

    public: Params
    secret: Params
    # False while one of the two maps is unknown as a whole.
    is_whole: bool

    @classmethod
    def of(cls, config: Object) -> "WrittenParams":
        public, secret = config["params"], config["params_wo"]
        return cls(_set_entries(public), _set_entries(secret), UNKNOWN not in (public, secret))

    @property
    def all(self) -> Params:
        return self.public | self.secret


def written_errors(catalog: Catalog, config: Object) -> Iterator[tuple[str, Message]]:
    """What is wrong whatever the cloud holds, with the argument at fault."""
    remedies = {"instance": tr("Give the instance's UUID or its name."), "operation": tr("Name one, such as restart.")}
    for name, remedy in remedies.items():
        if isinstance(config[name], str) and not config[name].strip():
            yield name, Message(tr("{name} is empty", name=name), remedies=[remedy])
    if isinstance(config["operation"], str) and (refused := refusal(operation_name(config["operation"]))):
        yield "operation", refused
    if isinstance(config["service"], str) and catalog.find_service(config["service"]) is None:
        names = ", ".join(sorted(service.name for service in catalog.services.values()))
        cause = tr("service: {value} is not one of {names}.", value=quoted(config["service"]), names=names)
        yield "service", Message(tr("service is not valid"), cause, remedies=[tr("Correct it, or leave it out.")])
    params = WrittenParams.of(config)
    counts = Counter(code.casefold() for code in (*params.public, *params.secret))
    for code in (code for code in params.all if counts.pop(code.casefold(), 0) > 1):
        cause = tr(
            "{code} is given twice. Codes are compared ignoring case, in params and params_wo.", code=quoted(code)
        )
        yield "params", Message(tr("params is not valid"), cause, remedies=[tr("Keep one of them.")])


def _set_entries(params: Any) -> Params:
    return {code: text for code, text in params.items() if text is not None} if isinstance(params, dict) else {}
