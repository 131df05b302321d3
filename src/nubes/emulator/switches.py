"""One switch for each reading of a platform fact that is in doubt. The first value is the default."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from nubes.common.messages import Text, tr
from nubes.emulator.errors import ControlError, unknown


@dataclass(frozen=True, slots=True)
class Switch:
    name: str
    values: tuple[str, ...]
    about: Text

    @property
    def default(self) -> str:
        return self.values[0]


_TABLE = (
    ("legacy_url", "served closed", tr("Whether the index.cfm base URL still answers.")),
    (
        "header_filter",
        "none user_agent both",
        tr("What avoids a 403: anything, a browser's User-Agent, or a Referer too."),
    ),
    ("connection_filter", "none strict", tr("strict: 403 for a write without `Connection: close`, or a GET with it.")),
    ("size_param", "ignored honoured", tr("Whether `size` works like `pageSize` in the list.")),
    ("row_order", "oldest newest", tr("Which instances the list gives first.")),
    ("search", "substring exact ignored empty", tr("How `search` narrows the list.")),
    ("deleted_names", "freed held", tr("Whether a deleted instance keeps its name for ever.")),
    ("name_scope", "service tenant none", tr("Where a name must be unique. none allows live duplicates.")),
    ("deleted_instances", "kept erased", tr("Whether a deleted instance reads as isDeleted or as 404.")),
    ("location_case", "upper lower", tr("The case of the UUID in a Location header.")),
    ("created_body", "empty object string", tr("The body of a 201, beside its Location.")),
    ("is_created", "present missing", tr("Whether an instance carries isCreated.")),
    (
        "status_text",
        "steady verbs lagging",
        tr("explainedStatus in a job: unchanged, `modifying`, or stale for a read."),
    ),
    ("failed_modify", "running failed", tr("The status after a failed modify.")),
    (
        "vault_envelope",
        "value text string secret password token data record single_key record_key nested",
        tr("What wraps a secret from the vault."),
    ),
    ("vault_user_case", "kept upper", tr("The case of user names in the `users` secret.")),
    ("delete_when", "catalogue suspended running", tr("When a service that has suspend offers delete.")),
    ("suspended_expiry", "kept deleted", tr("What becomes of an instance after 14 days of suspension.")),
    ("delete_outcome", "success failure", tr("failure: a good delete ends with isSuccessful false.")),
    ("draft_delete", "erases refused holds_name", tr("What DELETE does to an instance that was never created.")),
    ("draft_operations", "idle busy", tr("Whether an operation that was never run makes its instance look busy.")),
    ("second_draft", "new conflict", tr("conflict: 409 with the Location of the same operation, not yet run.")),
    ("param_twice", "replaces ignored refused", tr("What a second POST of one parameter does.")),
    ("defaults", "demanded filled", tr("Whether a required parameter that has a default may be left out.")),
    ("array_form", "either json comma", tr("The form that Kafka's `operations` must have.")),
    ("empty_access_list", "accepted refused", tr("Whether a VM's accessIpList may be [].")),
    (
        "unset_text",
        "optional demanded",
        tr("demanded: a create fails in its job if an optional text is not sent at all."),
    ),
    ("zero_count", "accepted refused", tr("Whether vIPConfigure takes a count of 0.")),
    ("run_reply", "accepted responseheader executable", tr("The last two answer 500 although the job starts.")),
    ("run_again", "refused repeats", tr("What `run` does to an operation that has finished.")),
    ("success_flag", "prompt late", tr("late: isSuccessful is null in the first two reads that have dtFinish.")),
    ("echo", "reshaped plain text", tr("state.params: reordered, quoted and upper-cased; as sent; or all as strings.")),
    ("empty_values", "kept blurred", tr('blurred: an omitted value reads back as "", and [] as null.')),
    (
        "collections",
        "keyed listed bare absent",
        tr("Subresources: by name, in an array, names only, or often missing."),
    ),
    ("record_names", "relative suffixed", tr("Whether create_record appends the zone's name to recordName.")),
    ("postgres_outputs", "current old", tr("old: internalConnect, externalConnect and adminPass in state.out.")),
    ("discovery", "everywhere legacy_only", tr("Where /services and /serviceOperation answer.")),
    ("operation_form", "served broken", tr("broken: 500 for an operation read with `cfsParams` or with no `fields`.")),
    ("realms_reply", "text array broken", tr("The reply of /resourceRealms/available. broken answers 500.")),
)

SWITCHES: Mapping[str, Switch] = {name: Switch(name, tuple(values.split()), about) for name, values, about in _TABLE}


def other_settings() -> Iterator[tuple[str, str]]:
    """Every (name, value) that is not a default, for tests to run under."""
    for switch in SWITCHES.values():
        for value in switch.values[1:]:
            yield switch.name, value


def check(settings: Mapping[str, str]) -> None:
    for name, value in settings.items():
        if name not in SWITCHES:
            raise unknown(tr('There is no switch "{name}".', name=name), name, SWITCHES)
        if value not in SWITCHES[name].values:
            choices = ", ".join(SWITCHES[name].values)
            raise ControlError(
                tr('The switch {name} has no value "{value}". Use {choices}.', name=name, value=value, choices=choices)
            )
