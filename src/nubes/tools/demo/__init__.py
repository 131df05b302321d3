"""The example stand on the emulator, driven by a real Terraform, for `nubes demo`."""


class DemoError(Exception):
    """A step did not end as the demo says it does."""
