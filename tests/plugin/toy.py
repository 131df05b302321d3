"""A provider with no cloud behind it. A thing's `mode` makes it misbehave, and files in TOY_DIR tell what it saw."""

import asyncio
import itertools
import logging
import os
import sys
from pathlib import Path

from nubes.common.messages import Message
from nubes.common.sentinels import UNKNOWN
from nubes.plugin.contract import Planned, ProviderError, Stored
from nubes.plugin.schema import Attribute, Nested, Schema
from nubes.plugin.server import serve

SECRET = "hunter2"
NUMBERS = itertools.count()
log = logging.getLogger("nubes.toy")


def note(file, line):
    with (Path(os.environ["TOY_DIR"]) / file).open("a") as notes:
        print(line, file=notes)


def fail_if_asked(call):
    if os.environ.get("TOY_BUG") == call:
        raise RuntimeError(f"no luck with {SECRET}")


class Thing:
    schema = Schema(
        {
            "id": Attribute("string", computed=True),
            "name": Attribute("string", required=True),
            "mode": Attribute("string", optional=True),
            "size": Attribute("number", optional=True),
            "weights": Attribute(("map", ("list", "number")), optional=True),
            "password": Attribute("string", optional=True, sensitive=True),
            "key_wo": Attribute("string", optional=True, sensitive=True, write_only=True),
            "disks": Attribute(
                Nested({"gb": Attribute("number", required=True), "id": Attribute("string", computed=True)}, "list"),
                optional=True,
            ),
            "network": Attribute(Nested({"peer": Attribute("string", optional=True)}), optional=True),
        },
        version=1,
    )

    def __init__(self, stopped):
        self._stopped = stopped

    def validate(self, config, diagnostics):
        for index, disk in enumerate(config["disks"] or []):
            if disk["gb"] == 0:
                diagnostics.add_error(Message("Empty disk", "Give it a size."), path=("disks", index, "gb"))

    def upgrade(self, version, state, diagnostics):
        return state | {"name": state["title"]} if version == 0 else state

    async def read(self, current, diagnostics):
        fail_if_asked("read")
        note("private", current.private.decode())
        return Stored(None) if os.environ.get("TOY_GONE") else current

    async def plan(self, prior, config, diagnostics):
        if config is None:
            diagnostics.add_warning(Message(f"{prior.state['name']} will go"))
            return Planned(None, prior.private)
        old = prior.state or {}
        state = config | {"id": old.get("id", UNKNOWN)}
        if config["disks"]:
            known = [disk["id"] for disk in old.get("disks") or []]
            state["disks"] = [
                disk | {"id": known[index] if index < len(known) else UNKNOWN}
                for index, disk in enumerate(config["disks"])
            ]
        return Planned(state, prior.private or b"planned", requires_replace=(("name",),))

    async def apply(self, prior, planned, config, diagnostics):
        fail_if_asked("apply")
        if planned.state is None:
            return Stored(None)
        if config["key_wo"]:
            note("keys", config["key_wo"])
        state = planned.state | {"id": f"id-{config['name']}"}
        if state["disks"]:
            state["disks"] = [disk | {"id": f"disk-{index}"} for index, disk in enumerate(state["disks"])]
        match config["mode"]:
            case "hang":
                note("hanging", os.getpid())
                await self._stopped.wait()
                diagnostics.add_warning(Message(f"{config['name']} was interrupted"))
            case "unknown":
                state["id"] = UNKNOWN
            case "misfit":
                state["id"] = ["not", "text"]
            case "log":
                log.info("stage one, with %s", SECRET)
                log.debug("fine detail")
                logging.getLogger("library").error("library noise")
        return Stored(state, planned.private + b"+applied")

    async def import_state(self, import_id, diagnostics):
        if not import_id.startswith("id-"):
            raise ProviderError("No such thing", f"{import_id} is not an id.")
        return Stored({"id": import_id, "name": import_id.removeprefix("id-")}, b"imported")


class Greeting:
    schema = Schema({"name": Attribute("string", required=True), "text": Attribute("string", computed=True)})
    word = None

    def validate(self, config, diagnostics):
        if config["name"] == "":
            diagnostics.add_error(Message("Nobody to greet"), path=("name",))

    async def read(self, config, diagnostics):
        return config | {"text": f"{self.word}, {config['name']}"}


class Key:
    schema = Schema({"door": Attribute("string", required=True), "text": Attribute("string", computed=True)})

    def validate(self, config, diagnostics):
        if config["door"] == "":
            diagnostics.add_error(Message("No door"))

    async def open(self, config, diagnostics):
        return config | {"text": f"key-to-{config['door']}"}


class Shake:
    schema = Schema({"mode": Attribute("string", required=True)})

    def __init__(self, stopped):
        self._stopped = stopped

    def validate(self, config, diagnostics):
        pass

    async def plan(self, config, diagnostics):
        diagnostics.add_warning(Message("It will rattle"))

    async def invoke(self, config, progress, diagnostics):
        progress(f"shaking with {SECRET}")
        fail_if_asked("invoke")
        if config["mode"] == "hang":
            note("hanging", os.getpid())
            await self._stopped.wait()
            raise ProviderError("Shaking was interrupted")
        progress("shaken")


class Toy:
    schema = Schema({"word": Attribute("string", optional=True)})

    def __init__(self):
        if os.environ.get("TOY_BAD_START"):
            raise ProviderError("Bad toy box", "toys.yaml has no toys.")
        self._number = next(NUMBERS)
        note("made", self._number)
        self._stopped = asyncio.Event()
        self.resources = {"toy_thing": Thing(self._stopped)}
        self.data_sources = {"toy_greeting": Greeting()}
        self.ephemeral_resources = {"toy_key": Key()}
        self.actions = {"toy_shake": Shake(self._stopped)}
        self.list_resources, self.identities = {}, {}

    def validate(self, config, diagnostics):
        if config["word"] == "":
            diagnostics.add_error(Message("Empty word"), path=("word",))

    def configure(self, config, diagnostics):
        note("configured", self._number)
        self.data_sources["toy_greeting"].word = config["word"]

    def stop(self):
        self._stopped.set()

    def redact(self, text):
        return text.replace(SECRET, "***")

    async def close(self):
        note("closed", os.getpid())


if __name__ == "__main__":
    if sys.argv[1:]:
        from nubes.plugin.debug import serve_debug

        serve_debug(Toy, address=sys.argv[1])
    else:
        serve(Toy)
