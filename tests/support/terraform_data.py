"""Terraform's own resource `terraform_data`, for the stand-in. Tests use it for a value that only apply knows."""

from nubes.common.sentinels import UNKNOWN
from nubes.plugin.contract import Planned, Stored
from nubes.plugin.schema import Attribute, Schema


class TerraformData:
    # The values may have any type: they never cross the wire.
    schema = Schema({"input": Attribute("string", optional=True), "output": Attribute("string", computed=True)})

    def validate(self, config, diagnostics):
        pass

    def upgrade(self, version, state, diagnostics):
        return state

    async def read(self, current, diagnostics):
        return current

    async def plan(self, prior, config, diagnostics):
        if config is None:
            return Planned(None)
        if prior.state and prior.state["input"] == config["input"]:
            return Planned(prior.state)
        return Planned({"input": config["input"], "output": UNKNOWN})

    async def apply(self, prior, planned, config, diagnostics):
        return Stored(planned.state and {"input": planned.state["input"], "output": planned.state["input"]})
