"""A provider that only writes down the calls that it gets. Its private bytes tell which calls they came through."""

import json
from pathlib import Path

from nubes.common.messages import Message
from nubes.common.sentinels import UNKNOWN
from nubes.plugin.contract import Planned, Stored
from nubes.plugin.schema import Attribute, Schema
from nubes.plugin.server import serve

LOG = "calls.jsonl"


class Thing:
    """A new `name` replaces it. A `size` of 7 drifts to 8. A negative one fails, and -2 changes nothing."""

    schema = Schema(
        {
            "id": Attribute("string", computed=True),
            "name": Attribute("string", required=True),
            "size": Attribute("number", optional=True),
        }
    )

    def __init__(self, log):
        self._log = log

    def validate(self, config, diagnostics):
        pass

    def upgrade(self, version, state, diagnostics):
        self._record("upgrade", state)
        return state

    async def import_state(self, import_id, diagnostics):
        state = {"id": import_id, "name": import_id, "size": 1}
        return Stored(state, self._record("import", state))

    async def read(self, current, diagnostics):
        state = current.state | {"size": 8} if current.state["size"] == 7 else current.state
        return Stored(state, self._record("read", current.state, private=current.private))

    async def plan(self, prior, config, diagnostics):
        private = self._record("plan", prior.state, config, prior.private)
        diagnostics.add_warning(Message(f"plan from {_brief(prior.state)} to {_brief(config)}"))
        if config is None:
            return Planned(None, private)
        return Planned(config | {"id": prior.state["id"] if prior.state else UNKNOWN}, private, (("name",),))

    async def apply(self, prior, planned, config, diagnostics):
        private = self._record("apply", prior, config, planned.private)
        state = planned.state and planned.state | {"id": planned.state["name"]}
        if state and state["size"] < 0:
            diagnostics.add_error(Message("The size is negative"))
        return Stored(prior if state and state["size"] == -2 else state, private)

    def _record(self, call, prior, config=None, private=b""):
        with self._log.open("a") as file:
            print(json.dumps(f"{call} {_brief(prior)} to {_brief(config)} [{private.decode()}]"), file=file)
        return f"{call}({_brief(config or prior)}) after {private.decode().partition(' ')[0] or 'nothing'}".encode()


def _brief(thing):
    return thing and f"{thing['name']}:{thing['size']}"


class Recorder:
    schema = Schema({})

    def __init__(self, log=Path(LOG)):
        self.resources, self.data_sources = {"nubes_thing": Thing(log)}, {}
        self.ephemeral_resources, self.actions, self.list_resources, self.identities = {}, {}, {}, {}

    def validate(self, config, diagnostics):
        pass

    def configure(self, config, diagnostics):
        pass

    def stop(self):
        pass

    def redact(self, text):
        return text

    async def close(self):
        pass


def main():
    serve(Recorder)
