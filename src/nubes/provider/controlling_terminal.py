"""Writes to the terminal that Terraform runs in. Terraform itself shows nothing of a resource until its apply ends."""

import os
from contextlib import suppress

from nubes.common.terminal import one_line


def write_to_terminal(line: str) -> None:
    """Shows one line. It is dropped in automation, in the background, and if no terminal can take it at once."""
    if os.environ.get("TF_IN_AUTOMATION"):
        return
    with suppress(OSError):
        terminal = os.open("/dev/tty", os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            # Under `stty tostop`, a write from the background would stop Terraform too.
            if os.tcgetpgrp(terminal) == os.getpgrp():
                os.write(terminal, f"nubes: {one_line(line)}\n".encode(errors="replace"))
        finally:
            os.close(terminal)
