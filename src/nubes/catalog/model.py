"""The typed form of a service file. docs/reference/catalogue.md describes each key for users."""

from collections.abc import Iterator
from typing import Any, Literal, NewType, TypeAlias

from msgspec import Struct

from nubes.common.messages import MessageError

FORMAT = 1

# A dict's key type tells its shape, so that mypy refuses one shape in place of another.
Code = NewType("Code", str)  # the platform's name for a parameter or a field: "cpu"
ValuePath = NewType("ValuePath", str)  # the codes that lead to one value: "clusterConfiguration.cpu"
# Parameters as the platform has them: by code, with each field inside its object.
Params: TypeAlias = dict[Code, Any]

ParamType: TypeAlias = Literal[
    "string", "uuid", "yaml", "boolean", "integer > 0", "integer >= 0",
    "json", "array", "map", "map-fixed", "array-map-fixed",
]  # fmt: skip

_JSON_TYPES = frozenset({"json", "array", "map", "map-fixed", "array-map-fixed"})

# What `changes_outputs` may list beside named outputs, and the attributes that each stands for.
OUTPUT_GROUPS = {
    "state_out": ("state_out", "state_out_flat", "state_out_secrets"),
    "vault": ("vault_secrets", "vault_fields", "vault_url", "vault_user_path"),
}


class CatalogError(MessageError):
    """A catalogue file that cannot be used. The text names the file, the key and the remedy."""


class Param(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One input of an operation, or one field of such an input."""

    # What the platform says.
    id: int | None = None
    code: Code
    type: ParamType = "string"
    required: bool = False
    default: str | None = None
    default_replaced: bool = False
    values: tuple[str, ...] = ()
    min: int | None = None
    max: int | None = None
    min_length: int | None = None
    max_length: int | None = None
    regex: str | None = None
    sensitive: bool = False
    modifiable: bool = False
    ref: int | None = None
    func: str | None = None
    depends_on: str | None = None
    unique_scope: Literal["parent", "provider"] | None = None
    label: str | None = None
    about: str = ""
    fields: tuple["Param", ...] = ()

    # What corrections add.
    attribute: str | None = None  # the Terraform name, where it is not the code in snake case
    example: str | None = None  # a plausible value for docs, where there is no default
    regex_hint: str | None = None  # what the pattern wants, in words
    random_default: str | None = None  # the default is this prefix plus random letters, made once at apply
    if_omitted: Literal["warn", "error"] | None = None  # optional in the schema, though create wants a value
    realm: bool = False  # names a realm, and the choice of those varies by account
    immutable: bool = False  # modify wants it sent, but cannot change it
    grow_only: bool = False
    changes_outputs: tuple[str, ...] | None = None  # the outputs that a new value may move; not set: any of them
    unreadable: bool = False  # the platform never returns it, or only masked
    absent_until_set: bool = False  # a missing key means "not set", rather than "cannot be read"
    list_key: str | None = None  # entries are matched by this field, and their order means nothing
    item_key: str | None = None  # entries are told apart by this field, and their order matters
    quoted: bool = False  # a number that travels as a JSON string
    holds_uuid: bool = False  # text that names an instance, so a UUID in it is sent in lower case
    json_array: bool = False  # a value of the type json whose empty form is [], and not {}
    comma_form: bool = False  # an array that is sent as a,b,c, and may be written so
    platform_adds: str | None = None  # JSON array of the entries that the platform adds by itself
    empty_means: str | None = None  # JSON that the platform stores in place of an empty value
    minimum_while: ValuePath | None = None  # path of a boolean: while it is true, the platform may raise this number
    autoscaled_while: str | None = None  # a boolean of the same entry: while it is true, the platform sets this number
    dns_name: bool = False  # compared without case and last dot
    dns_zone: str | None = None  # the parameter with the zone that this DNS name is relative to
    dns_type: str | None = None  # the field or parameter with the type of the record whose value this is
    unmanaged_when_empty: bool = False  # an empty value is never sent and never drifts
    name_of: ValuePath | None = None  # defaults to the name of the instance that this other parameter refers to
    names_item: str | None = None  # holds the key of an item of this other subresource, under the same parent

    @property
    def is_integer(self) -> bool:
        return self.type.startswith("integer")

    @property
    def is_json(self) -> bool:
        return self.type in _JSON_TYPES

    @property
    def is_text(self) -> bool:
        return self.type in ("string", "uuid", "yaml")

    @property
    def is_password(self) -> bool:
        return self.sensitive and self.type == "string"

    @property
    def is_free_map(self) -> bool:
        return self.type == "map" and not self.fields

    @property
    def key_field(self) -> "Param | None":
        """The field that tells the entries of a list apart."""
        key = self.list_key or self.item_key
        return self.field(key) if key else None

    @property
    def is_object(self) -> bool:
        return self.type in ("map", "map-fixed") and bool(self.fields)

    @property
    def is_list(self) -> bool:
        return self.type in ("array", "array-map-fixed")

    @property
    def has_default(self) -> bool:
        return bool(self.default) or self.random_default is not None

    @property
    def holds_secret(self) -> bool:
        return self.sensitive or any(field.holds_secret for field in self.fields)

    def field(self, code: str) -> "Param | None":
        return _by_code(self.fields, code)


class DeleteParam(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """What undoes a modifier: one `value`, or the fields to set in `each` entry that it manages."""

    code: ValuePath
    value: str | None = None
    each: dict[str, str] | None = None


class Operation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One operation of a service, or the definition of a modifier."""

    id: int | None = None
    name: str = ""
    kind: Literal["instance", "subresource", "action", "modifier"]
    action: str
    subresource: str | None = None
    about: str = ""
    loses_data: bool = False  # a restore, a rollback, or a redeploy that rebuilds a disk
    changes_outputs: tuple[str, ...] | None = None  # as in Param, for suspend, resume, redeploy and reconcile

    # Only for kind: modifier.
    modifier: str | None = None
    parent_attribute: str | None = None
    idempotency: Literal["none", "check_before_run"] = "none"
    delete_strategy: Literal["noop_warn", "inverse", "error"] = "noop_warn"
    delete_params: tuple[DeleteParam, ...] = ()
    keep_warning: str | None = None
    create_after: tuple[str, ...] = ()  # as in ServiceInfo

    params: tuple[Param, ...] = ()

    def param(self, code: str) -> Param | None:
        return _by_code(self.params, code)

    def walk(self) -> Iterator[tuple[str, Param]]:
        """Every parameter and field, with its dotted path."""
        for param in self.params:
            yield param.code, param
            for field in param.fields:
                yield f"{param.code}.{field.code}", field


class SubresourceInfo(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """How to find a subresource in its parent. The defaults are guesses that hold for most."""

    collection: str | None = None  # key in the parent's state.out or state.params; default: the name plus "s"
    key: tuple[ValuePath, ...] | None = None  # tells items apart; default: the delete operation's parameters
    distinct_by: tuple[ValuePath, ...] = ()  # an adoption never changes these: a namesake that differs is another item
    key_suffix: str | None = None  # the platform may append "." and this parameter of the parent to the key
    # The parameter with the user name of an item whose password the platform generates, and puts in the vault.
    password_owner: ValuePath | None = None
    holds_data: bool = False
    about: str = ""


class PartialOutput(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An output that the platform may cut short, and the parameter that holds its missing end."""

    output: str  # a key of state_out_flat
    ends_with: str  # how the short form ends
    append: str  # a parameter's code


class NamedOutput(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """An attribute of an instance, such as `host`, that holds one of the platform's outputs."""

    name: str
    paths: tuple[str, ...]  # keys of state_out_flat; the first that is present wins, and "a:b" joins two
    type: Literal["string", "number", "list"] = "string"
    about: str = ""


Format: TypeAlias = Literal[
    "ip_address", "ip_addresses", "ip_network", "port", "ports", "https_url", "domain", "email", "ssh_public_key",
    "dns_record",
]  # fmt: skip
# The keys of a Check that say what must hold. Each check has one of them.
CHECK_KINDS = (
    "reserved", "format", "regex", "required", "one_of", "none_of", "among", "same_as", "differs_from", "at_most",
    "at_least", "unique", "only_one", "names", "makes", "no_effect", "parent_status",
)  # fmt: skip


class Check(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A rule of the platform that the limits of one parameter cannot express. `operands` says how it names values."""

    name: str
    explanation: str = ""  # whole sentences, which the user reads
    severity: Literal["error", "warning", "off"] = "error"  # only an error can stop a plan

    # What it looks at. With neither a subresource nor an operation, that is the instance.
    subresource: str | None = None
    operation: str | None = None
    param: str | None = None
    when: dict[str, tuple[str, ...]] = {}  # it applies only if each of these has one of its values
    unless: dict[str, tuple[str, ...]] = {}  # and if none of these has

    reserved: tuple[str, ...] = ()
    format: Format | None = None
    record_type: str | None = None  # with format: dns_record
    regex: str | None = None
    required: bool = False
    one_of: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()
    among: str | None = None  # another value, which is a list
    same_as: str | None = None
    differs_from: str | None = None
    at_most: str | None = None  # a whole number, or another value
    at_least: str | None = None
    unique: bool = False
    only_one: bool = False
    within: tuple[ValuePath, ...] = ()  # with unique or only_one: the references that lead to the scope
    names: str | None = None  # a subresource of the same parent, one of which must have this value as its key
    protects: bool = False  # with names: the platform refuses to delete an item while another names it
    makes: dict[str, str] = {}  # on a reference: the key, by subresource, of what a create makes in the target
    no_effect: bool = False
    parent_status: Literal["suspended"] | None = None

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in CHECK_KINDS if getattr(self, kind)]

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def other(self) -> str | None:
        """The value that `param` is judged by, unless that is a plain number."""
        other = self.among or self.same_as or self.differs_from or self.at_most or self.at_least or self.record_type
        return None if other is None or other.isdecimal() else other

    @property
    def operands(self) -> list[str]:
        """Each value that it reads, as `path` or `link:path`.

        A link is `parent`, `before` (the resource before the change), or the parameter that names a sibling.
        """
        return list(dict.fromkeys(filter(None, (self.param, self.other, *self.when, *self.unless))))


class ServiceInfo(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """What holds for a service as a whole."""

    id: int
    name: str
    title: str = ""
    english: str = ""
    suspend_on_destroy_default: bool | None = None

    # What corrections add.
    about: str = ""
    holds_data: bool = False
    suspend_broken: bool = False
    delete_needs_suspend: bool = False
    delete_wait_days: int | None = None
    billed_when_frozen: str | None = None
    accounts_secret: str | None = None  # the vault field that holds an account for each user name
    password_secret: str | None = None  # the vault field with the password of the instance itself
    partial_outputs: tuple[PartialOutput, ...] = ()
    create_after: tuple[str, ...] = ()  # resource types that must exist first, though no parameter refers to them


class Service(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """The content of one service file."""

    format: Literal[1] = 1
    service: ServiceInfo
    operations: tuple[Operation, ...]
    subresources: dict[str, SubresourceInfo] = {}
    named_outputs: tuple[NamedOutput, ...] = ()
    checks: tuple[Check, ...] = ()
    # Free notes for people.
    outputs: str = ""
    rules: tuple[str, ...] = ()

    @property
    def id(self) -> int:
        return self.service.id

    @property
    def name(self) -> str:
        return self.service.name

    @property
    def platform_operations(self) -> tuple[Operation, ...]:
        """Modifiers are ours alone: the platform knows only the modify behind them."""
        return tuple(operation for operation in self.operations if operation.kind != "modifier")

    def operation(self, name: str) -> Operation | None:
        return next((operation for operation in self.platform_operations if operation.name == name), None)


def _by_code(params: tuple[Param, ...], code: str) -> Param | None:
    folded = code.casefold()
    return next((param for param in params if param.code.casefold() == folded), None)
