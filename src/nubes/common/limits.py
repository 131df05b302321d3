"""How large the files that users bring may be. docs/reference/limits.md states each limit for users."""

from dataclasses import dataclass

from nubes.common.messages import Text, tr

KIB = 1024
MIB = 1024 * KIB

# Both are counted with every alias written out.
YAML_VALUES = 500_000
YAML_DEPTH = 64
# Each level of modules takes three.
PLAN_DEPTH = 256

_RIGHT_FILE = tr("Check that it is the right file.")


@dataclass(frozen=True)
class FileLimit:
    """The limits of one kind of file."""

    kind: Text  # it always follows "the limit for", as in "a plan"
    size: int
    remedy: Text = _RIGHT_FILE
    seconds: float = 10  # for a pipe to come to its end

    @property
    def size_text(self) -> str:
        return f"{self.size // MIB} MiB" if self.size >= MIB else f"{self.size // KIB} KiB"


_SPLIT = tr("Check that it is the right file, or split it into several in one folder.")

CATALOG_FILE = FileLimit(tr("a catalogue file"), 4 * MIB)
RULE_FILE = FileLimit(tr("a rule file"), 4 * MIB, _SPLIT)
PRICE_FILE = FileLimit(tr("a price file"), 1 * MIB)
SCENARIO = FileLimit(tr("a scenario"), 16 * MIB)
PLAN = FileLimit(
    tr("a plan"), 256 * MIB, tr("Check that it is the right file, or plan a part with -target."), seconds=60
)
STATE = FileLimit(tr("a state"), 256 * MIB, seconds=60)
TERRAFORM_FILE = FileLimit(tr("a Terraform file"), 16 * MIB, _SPLIT)
# A password manager behind the pipe may have to ask its owner first.
TOKEN_FILE = FileLimit(tr("a token file"), 64 * KIB, seconds=30)
CA_FILE = FileLimit(tr("a CA file"), 4 * MIB)
CLI_CONFIG = FileLimit(tr("a CLI configuration"), 1 * MIB)
