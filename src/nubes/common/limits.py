"""How large the files that users bring may be. docs/reference/limits.md states each limit for users."""

from dataclasses import dataclass

KIB = 1024
MIB = 1024 * KIB

# Both are counted with every alias written out.
YAML_VALUES = 500_000
YAML_DEPTH = 64
# Each level of modules takes three.
PLAN_DEPTH = 256


@dataclass(frozen=True)
class FileLimit:
    """The limits of one kind of file."""

    kind: str  # with its article, as in "a plan"
    size: int
    remedy: str = "Check that it is the right file."
    seconds: float = 10  # for a pipe to come to its end

    @property
    def size_text(self) -> str:
        return f"{self.size // MIB} MiB" if self.size >= MIB else f"{self.size // KIB} KiB"


_SPLIT = "Check that it is the right file, or split it into several in one folder."

CATALOG_FILE = FileLimit("a catalogue file", 4 * MIB)
RULE_FILE = FileLimit("a rule file", 4 * MIB, _SPLIT)
SCENARIO = FileLimit("a scenario", 16 * MIB)
PLAN = FileLimit("a plan", 256 * MIB, "Check that it is the right file, or plan a part with -target.", seconds=60)
TERRAFORM_FILE = FileLimit("a Terraform file", 16 * MIB, _SPLIT)
# A password manager behind the pipe may have to ask its owner first.
TOKEN_FILE = FileLimit("a token file", 64 * KIB, seconds=30)
CA_FILE = FileLimit("a CA file", 4 * MIB)
CLI_CONFIG = FileLimit("a CLI configuration", 1 * MIB)
