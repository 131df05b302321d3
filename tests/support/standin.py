"""A stand-in for Terraform that drives the real provider in process, on virtual time, against the emulator.

    terraform = StandIn()
    terraform.cloud.seed("s3", "files")
    terraform.config["nubes_s3bucket.a"] = {"resource_name": "a", "bucket_name": "a", "s3_user_uid": "files"}
    run = terraform.apply()

Beside arguments, a block takes `depends_on`, `ignore_changes` (dotted paths) and `create_before_destroy`. As in
Terraform, the plan and its apply each get a new provider. test_standin.py holds its calls to those of the real CLI.
"""

import asyncio
import contextlib
import copy
import dataclasses
import functools
import itertools
import json
from dataclasses import dataclass, field

import httpx

from nubes.catalog.catalog import load_catalog
from nubes.common.messages import Message
from nubes.common.sentinels import UNKNOWN
from nubes.emulator.core import Emulator
from nubes.emulator.transport import EmulatorTransport
from nubes.plugin import codec
from nubes.plugin.contract import Planned, ProviderError, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Nested
from nubes.provider.provider import NubesProvider
from tests.support.process import Diagnostic
from tests.support.terraform_data import TerraformData
from tests.support.virtual_time import VirtualTime

_EPOCH = 1_790_000_000
_META_ARGUMENTS = ("depends_on", "ignore_changes", "create_before_destroy")
shipped_catalog = functools.cache(load_catalog)


@dataclass(frozen=True)
class Ref:
    """In a configuration, an attribute of another resource."""

    address: str
    attribute: str = "id"
    steps: tuple = ()  # keys and indexes within the attribute


@dataclass(frozen=True)
class Saved:
    attributes: dict
    private: bytes
    tainted: bool = False
    depends_on: frozenset = frozenset()
    create_before_destroy: bool = False


@dataclass
class Plan:
    """What `plan -out` saves. A deposed object has an address of its own, as in `nubes_s3.a (deposed 1)`."""

    config: dict
    state: dict  # as refreshed
    actions: dict = field(default_factory=dict)
    priors: dict = field(default_factory=dict)  # what each change was planned from
    planned: dict = field(default_factory=dict)
    imported: list = field(default_factory=list)


@dataclass
class Run:
    changes: dict = field(default_factory=dict)  # address to create, update, replace or delete
    diagnostics: list = field(default_factory=list)
    plan: Plan | None = None
    interrupted_at: float | None = None
    ended_at: float = 0.0
    killed: bool = False

    @property
    def errors(self):
        return [found for found in self.diagnostics if found.severity == "error"]

    @property
    def ok(self):
        return not self.errors and not self.killed and self.interrupted_at is None

    def __str__(self):
        return "\n".join(f"{found.severity}: {found.summary}\n{found.detail}" for found in self.diagnostics)

    def __contains__(self, words):
        return words in str(self)


class _CallFailedError(Exception):
    pass


class StandIn:
    stops_within = 1.5  # seconds after Ctrl-C, which leaves Terraform the rest of two

    def __init__(self, provider=None, **emulator_settings):
        self.clock = VirtualTime()
        settings = {"catalog": shipped_catalog(), "random_seed": 1} | emulator_settings
        self.emulator = Emulator(clock=lambda: _EPOCH + self.clock.now(), **settings)
        self.cloud = self.emulator.control
        self.catalog = shipped_catalog()
        # No socket is opened: every request goes to `self.emulator`.
        self.provider = {"api_endpoint": "http://127.0.0.1/api/v1/svc", "api_token": self.emulator.token}
        self.provider |= {"preflight": "off"} | (provider or {})
        self.config = {}
        self.state = {}
        self.imports = {}  # address to id, as in import blocks
        self.moves = {}  # old address to new, as in moved blocks
        self.parallelism = 10
        self.is_opentofu = False
        # Gives the seconds to wait before a call, from its address and its name. That decides the order of calls.
        self.delay = None
        self._deposed_keys = itertools.count(1)
        self._run = self._plugin = self._task = None

    def validate(self):
        """Checks every block with all references unknown, as Terraform does before it plans."""

        async def validate_one(address):
            written = self._evaluated(address, self.config[address], None)
            with self._calling(address) as diagnostics:
                self._resource(address).validate(written, diagnostics)

        async def command():
            self._plugin = self.make_provider()
            with self._calling() as diagnostics:
                self._plugin.validate(_with_nulls(self.provider, self._plugin.schema.attributes), diagnostics)
            steps = {address: functools.partial(validate_one, address) for address in self.config}
            await self._walk(steps, lambda address: _dependencies(self.config[address]))

        return self._command(command)

    def plan(self, **options):
        """The options are `refresh`, `destroy`, and the lists of addresses `replace` and `target`."""
        return self._command(lambda: self._make_plan(**options))

    def apply(self, saved_plan=None, **options):
        """Applies the `plan` of an earlier run, or else plans first."""

        async def command():
            await self._apply(saved_plan or await self._make_plan(**options))

        return self._command(command)

    def destroy(self):
        return self.apply(destroy=True)

    def import_resource(self, address, import_id):
        async def command():
            self._launch()
            self.state[address] = await self._read(address, await self._imported(address, import_id))

        return self._command(command)

    def taint(self, address, tainted=True):
        self.state[address] = dataclasses.replace(self.state[address], tainted=tainted)

    def forget(self, address):
        """As `terraform state rm`, which takes the deposed objects too."""
        assert address in self.state
        self.state = {other: saved for other, saved in self.state.items() if _current(other) != address}

    def make_provider(self):
        return NubesProvider(self.catalog, self.clock, _Network(self.emulator, self._run))

    def interrupt(self, *_):
        """Ctrl-C. Like `kill`, it suits the callback of a fault."""
        if self._run.interrupted_at is None:
            self._run.interrupted_at = self.clock.now()
            self._plugin.stop()

    def kill(self, *_):
        self._run.killed = True
        self._task.cancel()

    def _command(self, command):
        async def main():
            self._task = asyncio.create_task(command())
            with contextlib.suppress(asyncio.CancelledError, _CallFailedError):
                await self._task

        self._run = Run()
        self.clock.run(main())
        self._run.ended_at = self.clock.now()
        return self._run

    def _launch(self):
        self._plugin = self.make_provider()
        with self._calling() as diagnostics:
            self._plugin.configure(_with_nulls(self.provider, self._plugin.schema.attributes), diagnostics)

    @contextlib.contextmanager
    def _calling(self, address=None, *, drops_warnings=False):
        diagnostics = Diagnostics()
        try:
            yield diagnostics
        except ProviderError as error:
            diagnostics.append(error.diagnostic)
        if self._run.killed:
            raise asyncio.CancelledError
        redact = self._plugin.redact
        if diagnostics.failed or not drops_warnings:
            self._run.diagnostics += [
                Diagnostic(each.severity, redact(each.summary), redact(each.detail), address, None)
                for each in diagnostics
            ]
        if diagnostics.failed:
            raise _CallFailedError

    async def _walk(self, steps, needs):
        """Runs each step once those that it needs have succeeded, and starts none after Ctrl-C."""

        async def take(name):
            if not all([await tasks[other] for other in sorted(needs(name)) if other in tasks]):
                return False
            with contextlib.suppress(_CallFailedError):
                async with slots:
                    if self._run.interrupted_at is None:
                        await steps[name]()
                        return True
            return False

        slots = asyncio.Semaphore(self.parallelism)
        async with asyncio.TaskGroup() as group:
            tasks = {name: group.create_task(take(name)) for name in steps}

    async def _wait(self, address, call):
        if self.delay:
            await asyncio.sleep(self.delay(address, call))

    async def _make_plan(self, *, destroy=False, refresh=True, **options):
        state = {self.moves.get(address, address): saved for address, saved in self.state.items()}
        if not destroy:
            return await self._plan(self.config, state, refresh=refresh, **options)
        if refresh:
            # Terraform refreshes with a whole ordinary plan.
            refreshed = await self._plan(self.config, state)
            if not self._run.ok:
                return refreshed
            state = refreshed.state
        return await self._plan({}, state, refresh=False)

    async def _plan(self, config, state, *, refresh=True, replace=(), target=()):
        self._launch()
        plan = self._run.plan = Plan(copy.deepcopy(config), dict(state))
        self._run.changes = plan.actions

        async def plan_one(address):
            saved = stored = await self._upgraded(address, plan.state.get(address))
            if not saved and address in self.imports:
                saved = await self._read(address, await self._imported(address, self.imports[address]))
                plan.imported.append(address)
            elif saved and refresh:
                saved = await self._read(address, saved)
            plan.state.pop(address, None)
            if saved:
                plan.state[address] = saved
            if saved and address == _current(address) and address not in config and not self.is_opentofu:
                # Terraform plans the destroy of a removed block from the state before the read; OpenTofu, after it.
                saved = stored
            plan.priors[address] = saved
            if saved or address in config:
                values = {name: each.state for name, each in plan.planned.items()}
                action, plan.planned[address] = await self._plan_change(
                    address, saved, config.get(address), values, is_forced=address in replace
                )
                if action:
                    plan.actions[address] = action

        wanted = {*target, *(other for address in target for other in _all_dependencies(config, address))}
        addresses = [address for address in {**config, **state} if not target or _current(address) in wanted]
        steps = {address: functools.partial(plan_one, address) for address in addresses}
        await self._walk(steps, lambda address: _dependencies(config.get(address, {})))
        return plan

    async def _imported(self, address, import_id):
        await self._wait(address, "import")
        with self._calling(address) as diagnostics:
            stored = await self._resource(address).import_state(import_id, diagnostics)
        return Saved(self._over_the_wire(address, stored.state), stored.private)

    async def _read(self, address, saved):
        await self._wait(address, "read")
        with self._calling(address) as diagnostics:
            read = await self._resource(address).read(Stored(saved.attributes, saved.private), diagnostics)
        attributes = self._over_the_wire(address, read.state)
        return attributes and dataclasses.replace(saved, attributes=attributes, private=read.private)

    async def _plan_change(self, address, saved, block, values, *, is_forced=False):
        if block is None:
            return "delete", await self._call_plan(address, Stored(saved.attributes, saved.private), None)
        written = self._evaluated(address, block, values)
        with self._calling(address) as diagnostics:
            self._resource(address).validate(written, diagnostics)
        if not saved or saved.tainted:
            return "replace" if saved else "create", await self._call_plan(address, Stored(None), written)
        config = _ignoring(block.get("ignore_changes", ()), written, saved.attributes)
        planned = await self._call_plan(address, Stored(saved.attributes, saved.private), config)
        differing = [
            path for path in planned.requires_replace if _at(planned.state, path) != _at(saved.attributes, path)
        ]
        if differing or is_forced:
            return "replace", await self._call_plan(
                address, Stored(None, planned.private), written, drops_warnings=True
            )
        return (None if planned.state == saved.attributes else "update"), planned

    async def _call_plan(self, address, prior, config, *, drops_warnings=False):
        await self._wait(address, "plan")
        with self._calling(address, drops_warnings=drops_warnings) as diagnostics:
            planned = await self._resource(address).plan(prior, config, diagnostics)
        return dataclasses.replace(planned, state=self._over_the_wire(address, planned.state, keep_unknown=True))

    async def _apply(self, plan):
        if not self._run.ok:
            return
        self._launch()
        self._run.changes = plan.actions
        self.state = dict(plan.state)
        creates_first = _creating_first(plan)
        for address in self.state.keys() & plan.planned.keys() & plan.config.keys():
            if address not in plan.actions:
                self.state[address] = _with_lifecycle(self.state[address], plan, address)
        # Where each object that is to be deleted will be by then.
        old = {address: address for address, action in plan.actions.items() if action in ("delete", "replace")}
        for address in old:
            if plan.actions[address] == "replace" and address in creates_first:
                old[address] = f"{address} (deposed {next(self._deposed_keys)})"

        async def remove(address):
            saved = await self._upgraded(old[address], self.state[old[address]])
            planned = Planned(None, plan.planned[address].private)
            if old[address] == _current(address):
                saved = dataclasses.replace(saved, attributes=plan.priors[address].attributes)
            else:
                _, planned = await self._plan_change(old[address], saved, None, {})
            await self._apply_change(old[address], saved, planned, None)

        async def make(address):
            deposed = old.get(address, address)
            if deposed != address:
                self.state[deposed] = self.state.pop(address)
            try:
                await self._make(address, plan)
            finally:
                if deposed != address and address not in self.state:
                    self.state[address] = self.state.pop(deposed)

        steps = {("remove", address): functools.partial(remove, address) for address in old}
        made = [address for address, action in plan.actions.items() if action != "delete"]
        steps |= {("make", address): functools.partial(make, address) for address in made}
        await self._walk(steps, functools.partial(_steps_before, plan, creates_first))

    async def _make(self, address, plan):
        saved = await self._upgraded(address, self.state.get(address))
        block, values = plan.config[address], {name: each.attributes for name, each in self.state.items()}
        action, planned = await self._plan_change(address, saved, block, values)
        if action == "replace":
            with self._calling(address) as diagnostics:
                diagnostics.add_error(
                    Message("Provider produced inconsistent final plan", f"{address} became a replacement.")
                )
        _assert_keeps(plan.planned[address].state, planned.state, f"the final plan of {address}")
        if action:
            try:
                await self._apply_change(address, saved, planned, self._evaluated(address, block, values))
            finally:
                if address in self.state:
                    self.state[address] = _with_lifecycle(self.state[address], plan, address)

    async def _apply_change(self, address, saved, planned, written):
        await self._wait(address, "apply")
        # Terraform gives no address with what a delete reports.
        with self._calling(address if written else None) as diagnostics:
            planned = Planned(planned.state, planned.private)
            stored = await self._resource(address).apply(saved and saved.attributes, planned, written, diagnostics)
            attributes = self._over_the_wire(address, stored.state)
            if self._run.killed:
                return
            if not diagnostics.failed:
                _assert_keeps(planned.state, attributes, f"the result of {address}")
            if attributes and saved:
                self.state[address] = dataclasses.replace(saved, attributes=attributes, private=stored.private)
            elif attributes:
                self.state[address] = Saved(attributes, stored.private, tainted=diagnostics.failed)
            elif not diagnostics.failed:
                del self.state[address]

    def _resource(self, address):
        type_name = address.partition(".")[0]
        return TerraformData() if type_name == "terraform_data" else self._plugin.resources[type_name]

    async def _upgraded(self, address, saved):
        if saved is None:
            return None
        await self._wait(address, "upgrade")
        resource = self._resource(address)
        with self._calling(address) as diagnostics:
            stored = codec.decode_json(json.dumps(saved.attributes).encode())
            attributes = resource.upgrade(resource.schema.version, stored, diagnostics)
        return dataclasses.replace(saved, attributes=self._over_the_wire(address, attributes))

    def _evaluated(self, address, block, values):
        def evaluate(value):
            if isinstance(value, dict):
                return {name: evaluate(member) for name, member in value.items()}
            if isinstance(value, list):
                return [evaluate(item) for item in value]
            return _referred_to(value, values) if isinstance(value, Ref) else value

        written = {name: value for name, value in block.items() if name not in _META_ARGUMENTS}
        attributes = self._resource(address).schema.attributes
        config = _with_nulls(evaluate(written), attributes)
        # The provider's encoder writes replies, which never hold a write-only value.
        write_only = {name: config[name] for name, attribute in attributes.items() if attribute.write_only}
        return self._over_the_wire(address, config, keep_unknown=True) | write_only

    def _over_the_wire(self, address, value, keep_unknown=False):
        if isinstance(self._resource(address), TerraformData):
            return value
        schema = self._resource(address).schema
        packed, misfits = codec.encode(value, schema, keep_unknown=keep_unknown)
        assert not misfits, f"{address}: {misfits} have the wrong type"
        return codec.decode(packed, schema)


class _Network(httpx.AsyncBaseTransport):
    """A killed process sends nothing more, although its tasks here still unwind."""

    def __init__(self, emulator, run):
        self._transport, self._run = EmulatorTransport(emulator, asyncio.sleep), run

    async def handle_async_request(self, request):
        if self._run.killed:
            raise asyncio.CancelledError
        return await self._transport.handle_async_request(request)


def _with_nulls(written, attributes):
    assert written.keys() <= attributes.keys(), f"no such arguments: {written.keys() - attributes.keys()}"
    nested = {name for name in written if isinstance(attributes[name].type, Nested) and isinstance(written[name], dict)}
    inner = {name: _with_nulls(written[name], attributes[name].type.attributes) for name in nested}
    return dict.fromkeys(attributes) | written | inner


def _referred_to(reference, values):
    """`values` has the attributes of each resource by its address, or is None if all are unknown."""
    value = UNKNOWN if values is None else values[reference.address]
    for step in (reference.attribute, *reference.steps):
        if value is not UNKNOWN:
            value = value[step]
    return value


def _references(value):
    if isinstance(value, Ref):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _references(member)


def _dependencies(block):
    return frozenset([*block.get("depends_on", ()), *(reference.address for reference in _references(block))])


def _all_dependencies(config, address):
    direct = _dependencies(config.get(address, {}))
    return direct.union(*(_all_dependencies(config, other) for other in direct))


def _current(address):
    """The address of the resource, also for its deposed object."""
    return address.partition(" (deposed")[0]


def _creating_first(plan):
    """The addresses under create_before_destroy, which passes to all that such a resource depends on."""
    found = set()
    for address, block in plan.config.items():
        if block.get("create_before_destroy"):
            found |= {address, *_all_dependencies(plan.config, address)}
    for address, saved in plan.state.items():
        if address not in plan.config and (saved.create_before_destroy or address != _current(address)):
            found |= {address, *saved.depends_on}
    return found


def _with_lifecycle(saved, plan, address):
    depends_on = _all_dependencies(plan.config, address)
    return dataclasses.replace(saved, depends_on=depends_on, create_before_destroy=address in _creating_first(plan))


def _steps_before(plan, creates_first, step):
    """A delete comes before the creates and updates of related resources, or under create_before_destroy after them."""

    def is_related(removed, made):
        depends_on = plan.state[removed].depends_on
        used_before = plan.state[made].depends_on if made in plan.state else ()
        used = {*used_before, *_all_dependencies(plan.config, made)}
        return made in (_current(removed), *depends_on) or _current(removed) in used

    verb, address = step
    if verb == "make":
        removes = [other for other in plan.state if other not in creates_first and is_related(other, address)]
        makes = _all_dependencies(plan.config, address)
    else:
        removes = [other for other, saved in plan.state.items() if _current(address) in saved.depends_on]
        makes = [other for other in plan.config if address in creates_first and is_related(address, other)]
    return {("remove", other) for other in removes} | {("make", other) for other in makes}


def _at(value, path):
    for name in path:
        value = value.get(name) if isinstance(value, dict) else value
    return value


def _ignoring(paths, written, prior):
    """The configuration as a plan gets it: with the prior value in place of each ignored one."""
    config = copy.deepcopy(written)
    for *parents, name in (path.split(".") for path in paths):
        if isinstance(holder := _at(config, parents), dict):
            holder[name] = _at(prior, [*parents, name])
    return config


def _assert_keeps(planned, actual, where):
    """Terraform rejects a value that differs from one that the plan knew."""
    if isinstance(planned, dict) and isinstance(actual, dict):
        for name in planned.keys() | actual.keys():
            _assert_keeps(planned.get(name), actual.get(name), f"{where}.{name}")
    elif isinstance(planned, list) and isinstance(actual, list) and len(planned) == len(actual):
        for index, item in enumerate(planned):
            _assert_keeps(item, actual[index], f"{where}[{index}]")
    else:
        assert planned is UNKNOWN or planned == actual, f"{where} is {actual!r}, but {planned!r} was planned"
