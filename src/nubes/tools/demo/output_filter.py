"""Shortens Terraform's output by leaving lines out. No line is changed."""

import re
from collections.abc import Iterable, Iterator

_COLOR = re.compile(r"\x1b\[[0-9;]*m")
# A first line, and the last line that goes with it.
_SKIPPED_SECTIONS = (
    (re.compile(r'  [-+~] resource "'), re.compile(r"    }$")),
    (re.compile(r"\w+ used the selected providers"), re.compile(r"\w+ will perform the following actions")),
)
_PROGRESS_LINE = re.compile(
    r".*: (Refreshing state|Creating|Destroying)\.\.\.|Changes to Outputs|  [-+] \w+ += |To see the full"
)


def shortened(lines: Iterable[str]) -> Iterator[str]:
    """Leaves out each resource's attributes, the legend, and the progress lines."""
    end: re.Pattern[str] | None = None
    previous = ""
    for line in lines:
        text = _COLOR.sub("", line).rstrip()
        if end:
            end = None if end.match(text) else end
            continue
        end = next((last for first, last in _SKIPPED_SECTIONS if first.match(text)), None)
        is_spare_gap = not text and (not previous or previous.startswith("  # "))
        if not (end or is_spare_gap or _PROGRESS_LINE.match(text)):
            previous = text
            yield line
