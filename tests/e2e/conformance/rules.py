"""Which steps a type can have, and which of its values they use. All of it follows from the catalogue."""

from nubes.catalog.catalog import load_catalog
from nubes.catalog.resource_types import AnyOperationType, InstanceType, SubresourceType
from scripts.docgen.examples import Examples

CATALOG = load_catalog([])
KINDS = Examples(CATALOG).resource_types
SPARE_KAFKA = "0a1b2c3d-0000-4000-8000-00000000000a"
NOBODY = "0a1b2c3d-0000-4000-8000-00000000000b"


def _records(*extra):
    www = {"recordName": "www", "recordType": "A", "recordInput": "192.0.2.1", "recordTTL": 3601}
    return [www, *(www | {"recordName": name} for name in extra)]


def _addresses(count, **others):
    return [{"name": name, "count": str(n)} for name, n in {"internet-ipv4-v1": count, **others}.items()]


# Where no rule can make up a value, or where a parent and its child share one: the path, then two values in turn.
CHOSEN = {
    "nubes_akhq": ("kafkaUid", SPARE_KAFKA, NOBODY),
    "nubes_dnsrecord": ("recordInput", "192.0.2.3", "192.0.2.4"),
    "nubes_k8s_openbao_policy": (
        "policySettings",
        [{"path": "app/*", "capabilities": ["read"]}],
        [{"path": "ops/*", "capabilities": ["read"]}],
    ),
    "nubes_k8s_openbao_secrets": ("secretData", {"api_key": "another-value"}),
    "nubes_kafka_user": ("operations", ["Write"], ["Read"]),
    "nubes_s3": ("maxBucketsPerUser", 50, 60),
    "nubes_vc_nsxt": ("routedNetConfiguration.mainDns", "192.0.2.53", "192.0.2.54"),
    "nubes_vc_nsxt_snat": ("ipSpaceName", "no-needed", "internet-ipv4-v1"),
    "nubes_vc_org": ("vIPConfigure", _addresses(5, spare=1), _addresses(5, spare=2)),
    "nubes_vc_org_ip_allocation": ("vIPConfigure", _addresses(5), _addresses(6)),
    "nubes_vc_vdc_group": ("vdcUid", NOBODY),
    "nubes_zones_v2": ("records", _records("mail"), _records("mail", "shop")),
}


def is_mutable(kind, spec):
    return not spec.create_only and not (isinstance(kind, SubresourceType) and kind.forces_replacement(spec))


def is_readable(kind, spec):
    is_nameless = isinstance(kind, SubresourceType) and not kind.key
    return not spec.param.unreadable and not is_nameless


def subject(kind):
    """The leaf to change and to make drift: a mutable one if there is any, and then a number."""
    if kind.type_name in CHOSEN:
        return kind.attributes[CHOSEN[kind.type_name][0]]
    specs = [spec for spec in kind.attributes.values() if spec.path not in getattr(kind, "key", ())]

    def rank(spec):
        param = spec.param
        is_text = not (param.ref or param.is_json or param.unreadable)
        is_number = param.is_integer and not param.values
        return is_mutable(kind, spec), is_number, param.type == "boolean", bool(param.values), is_text

    return max(specs, key=rank, default=None)


def another_value(kind, current, turn):
    """For the subject. `turn` counts how often it has been changed before."""
    param = subject(kind).param
    if kind.type_name in CHOSEN:
        return CHOSEN[kind.type_name][1 + turn]
    if param.is_integer and not param.values:
        return current - 1 if current and current == param.max else (current or 0) + 1
    if param.type == "boolean":
        return not current
    return next((choice for choice in param.values if choice != current), f"{current}x")


def why_not(kind, step):
    """The reason that a type cannot have a step, if there is one."""
    if isinstance(kind, AnyOperationType) and step in ("drift", "import", "generated_config", "outside_deletion"):
        return "one run of an operation leaves nothing in the cloud to read back"
    if step == "change" and not isinstance(kind, AnyOperationType):
        if not any(is_mutable(kind, spec) for spec in kind.attributes.values()):
            return f"the platform has no operation that changes it in place: {', '.join(kind.operations)} only"
        assert is_mutable(kind, subject(kind))
    if step == "drift":
        others = [spec for spec in kind.attributes.values() if spec.path not in getattr(kind, "key", ())]
        if not any(is_readable(kind, spec) for spec in others):
            return "the platform shows nothing of it but, at most, its name"
    return None


def types_with(step, instances=None):
    """With `instances`, only those, or only the others."""
    chosen = (kind for kind in KINDS.values() if instances in (None, isinstance(kind, InstanceType)))
    return [kind for kind in chosen if why_not(kind, step) is None]
