"""The edits that a step draws from: of the configuration, of the command line, and of the cloud itself.

An edit changes its step, and returns a line that says what it did. It raises NothingToEditError if nothing suits it.
"""

import copy
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from nubes.catalog.resource_types import InstanceType, OperationType, SubresourceType
from nubes.emulator.errors import ControlError
from tests.e2e.generated.configuration import Block, Configuration, failing_dependant, hcl_block
from tests.e2e.generated.evidence import kind_of
from tests.e2e.generated.resources import TEMPLATES


class NothingToEditError(Exception):
    pass


@dataclass
class Step:
    """One plan and its apply, as the edits shape them."""

    random: Random
    config: Configuration
    # The attributes in the state, by address.
    state: dict
    control: object
    serial: object
    # Blocks that stay for this step alone, such as `moved`, `removed` and `import`.
    statements: list = field(default_factory=list)
    options: list = field(default_factory=list)
    tainted: list = field(default_factory=list)
    after_plan: list = field(default_factory=list)
    # Blocks whose address or objects an edit has changed, so that the state no longer describes them.
    restructured: list = field(default_factory=list)
    is_risky: bool = False

    def choose(self, choices):
        if not (choices := list(choices)):
            raise NothingToEditError
        return self.random.choice(choices)

    def block(self, suits=lambda block: True):
        return self.choose(block for block in self.config.blocks if suits(block))

    def applied_block(self, suits=lambda block: True):
        """A block whose instances are all in the state, and which no other edit of this step may then take."""

        def is_applied(block):
            return block not in self.restructured and set(block.addresses.values()) <= self.state.keys()

        self.restructured.append(block := self.block(lambda block: suits(block) and is_applied(block)))
        return block

    def new_name(self, template_name):
        return f"{template_name.replace('_', '')}{next(self.serial)}"

    def coin(self, chance=0.5):
        return self.random.random() < chance


@dataclass(frozen=True)
class Edit:
    apply: Callable[[Step], str]
    weight: float
    # The provider is likely to refuse the whole plan, so a step takes at most one.
    risky: bool


EDITS = {}


def edit(weight, *, risky=False):
    def register(function):
        EDITS[function.__name__] = Edit(function, weight, risky)
        return function

    return register


def _resource_type(block):
    return kind_of(block.template.type)


def _is_instance(block):
    return isinstance(_resource_type(block), InstanceType)


def _is_subresource(block):
    return isinstance(_resource_type(block), SubresourceType)


def _is_object(block):
    return not isinstance(_resource_type(block), OperationType)


def _suspends(block):
    return _is_instance(block) and _resource_type(block).offers("suspend")


def _has_values(block):
    return bool(block.template.changeable or block.template.lists)


# Values


def _another_value(step, block, path):
    template, current = block.template, block.arguments.get(path)
    if path in template.triggers:
        return f"v{next(step.serial)}"
    if path not in template.lists:
        return step.choose(value for value in (template.changeable | template.create_only)[path] if value != current)
    entries = list(current or [])
    unused = [entry for entry in template.lists[path] if entry not in entries]
    if unused and (len(entries) < 2 or step.coin(0.7)):
        entries.insert(step.random.randint(0, len(entries)), step.choose(unused))
    else:
        entries.remove(step.choose(entries))
    return entries


def _change(step, block, paths):
    path = step.choose(paths)
    block.arguments[path] = _another_value(step, block, path)
    return f"{block.address}: {path} = {json.dumps(block.arguments[path])}"


@edit(10)
def change_value(step):
    block = step.block(lambda block: block.template.changeable)
    return _change(step, block, block.template.changeable)


@edit(5)
def insert_or_remove_list_entry(step):
    block = step.block(lambda block: block.template.lists)
    return _change(step, block, block.template.lists)


@edit(2)
def omit_value(step):
    block = step.block(lambda block: block.template.optional.keys() & block.arguments.keys())
    path = step.choose(path for path in block.template.optional if path in block.arguments)
    del block.arguments[path]
    block.versions.pop(path, None)
    return f"{block.address}: {path}"


@edit(6)
def pull_trigger(step):
    block = step.block(lambda block: block.template.triggers)
    return _change(step, block, block.template.triggers)


@edit(1)
def redeploy_with_create_only_value(step):
    block = step.block(lambda block: block.template.create_only and "git_revision" in block.template.triggers)
    if {"git_revision", *block.template.create_only} & set(block.ignored):
        raise NothingToEditError
    return f"{_change(step, block, block.template.create_only)}; {_change(step, block, ['git_revision'])}"


@edit(2)
def change_create_only_value_of_subresource(step):
    block = step.block(lambda block: _is_subresource(block) and block.template.create_only)
    block.arguments["keep_on_destroy"] = False
    return _change(step, block, block.template.create_only)


@edit(1, risky=True)
def change_create_only_value_of_instance(step):
    block = step.block(lambda block: _is_instance(block) and block.template.create_only)
    return _change(step, block, block.template.create_only)


@edit(3)
def change_value_with_allow_replace(step):
    """Changes a create-only value or the name. Made unknown, the same change must delete nothing."""
    block = step.applied_block(lambda block: _is_instance(block) and not _suspends(block) and not block.repeat)
    if block.arguments.get("keep_on_destroy") or step.config.children(block):
        raise NothingToEditError
    block.arguments["allow_replace"] = True
    if not block.template.create_only or step.coin(0.3):
        block.names = [step.new_name(block.template_name)]
        return f"{block.address}: {block.names}"
    if step.coin(0.3):
        block.late = list(block.template.create_only)
        step.config.clock += 1
    return f"{_change(step, block, block.template.create_only)}, unknown: {block.late}"


@edit(3)
def read_named_output(step):
    """An application reads an output of another instance, which often changes in the same step."""
    reader = step.block(lambda block: "json_env" in block.template.optional)
    source = step.block(lambda block: block.template.outputs and not block.repeat)
    reader.reads = source, step.choose(source.template.outputs)
    done = f"{reader.address} reads {source.address}.{reader.reads[1]}"
    paths = [*source.template.changeable, *source.template.triggers]
    return f"{done}; {_change(step, source, paths)}" if step.coin(0.7) else done


@edit(3)
def set_flags(step):
    block = step.block(lambda block: block.template.named_by or not block.template.triggers)
    flags = {"keep_on_destroy": step.coin(0.3)}
    if block.template.named_by:
        flags["adopt_existing_on_create"] = step.coin()
    if _suspends(block):
        flags["suspend_on_destroy"] = step.coin()
    elif _is_instance(block):
        flags["allow_replace"] = step.coin()
    block.arguments |= flags
    return f"{block.address}: {flags}"


@edit(1)
def set_desired_state(step):
    block = step.block(lambda block: _suspends(block) and not step.config.children(block))
    wanted = "running" if block.arguments.get("desired_state") == "suspended" else step.choose(["running", "suspended"])
    block.arguments["desired_state"] = wanted
    return f"{block.address}: {wanted}"


# Write-only arguments. The edits above change their values too, but leave their versions.


def _secrets(block):
    names = [spec.name for spec in _resource_type(block).attributes.values() if spec.sensitive]
    return [name for name in names if name in block.arguments]


@edit(3)
def toggle_write_only(step):
    block = step.block(_secrets)
    path = step.choose(_secrets(block))
    if block.versions.pop(path, None) is None:
        block.versions[path] = next(step.serial)
    return f"{block.address}: {block.versions}"


@edit(4)
def rotate_write_only_value(step):
    block = step.block(lambda block: block.versions)
    path = step.choose(block.versions)
    block.versions[path] = next(step.serial)
    if _is_subresource(block):
        block.arguments["keep_on_destroy"] = False
    return f"{_change(step, block, [path])}, version {block.versions[path]}"


# Lifecycle arguments


@edit(5)
def ignore_changes(step):
    """Ignores some arguments, lets them differ from the cloud, and changes another one of the same resource."""
    block = step.block(lambda block: _has_values(block) or block.template.triggers)
    template = block.template
    paths = [*template.changeable, *template.lists, *template.create_only, *template.triggers]
    written = [path for path in paths if path in block.arguments]
    ignored = step.random.sample(written, min(len(written), step.random.randint(1, 3)))
    block.ignored = list(dict.fromkeys(block.ignored + ignored))
    done = [f"{block.address} ignores {block.ignored}"]
    done += [_change(step, block, [path]) for path in ignored]
    if others := [path for path in [*template.changeable, *template.lists] if path not in block.ignored]:
        done.append(_change(step, block, others))
    return "; ".join(done)


@edit(2)
def stop_ignoring_changes(step):
    block = step.block(lambda block: block.ignored)
    block.ignored = [path for path in block.ignored if path in block.template.create_only]
    return block.address


@edit(2)
def toggle_create_before_destroy(step):
    block = step.block()
    block.create_before_destroy = not block.create_before_destroy
    return f"{block.address}: {block.create_before_destroy}"


@edit(0.5)
def toggle_replace_triggered_by(step):
    block = step.block(lambda block: not _is_instance(block) and not block.arguments.get("keep_on_destroy"))
    block.replaced_by_clock = not block.replaced_by_clock
    step.config.clock += 1
    return f"{block.address}: {block.replaced_by_clock}"


# Values that are unknown until apply


@edit(4)
def make_value_unknown(step):
    block = step.block()
    template = block.template
    paths = [*template.changeable, *template.lists, *template.create_only, *template.triggers, *template.constant]
    path = step.choose([*paths, template.named_by] if template.named_by else paths)
    block.late = [] if path in block.late else [*block.late, path]
    step.config.clock += 1
    return f"{block.address}: {block.late}"


@edit(4)
def refer_to_parent_another_way(step):
    block = step.block(lambda block: block.parent)
    by_name = [] if block.template.type == "nubes_service_operation" else ["name"]
    block.reference = step.choose(way for way in ["id", "late", "data", *by_name] if way != block.reference)
    step.config.clock += step.coin(0.7)
    return f"{block.address}: {block.reference}"


@edit(2)
def advance_clock(step):
    step.config.clock += 1
    return "every late value is unknown"


# Blocks that come and go


def add_block(step, template_name):
    template = TEMPLATES[template_name]
    name = step.new_name(template_name)
    block = Block(template_name, name, [name], {})
    if template.parent:
        block.parent = _free_parent(step, block)
    elif not template.named_by and any(other.template_name == template_name for other in step.config.blocks):
        raise NothingToEditError
    optional = [path for path in template.optional if step.coin(0.7)]
    triggers = [path for path in template.triggers if path == "run_id" or step.coin()]
    for path in [*template.required, *template.create_only, *template.lists, *template.lists, *optional, *triggers]:
        block.arguments[path] = _another_value(step, block, path)
    block.versions = {path: next(step.serial) for path in _secrets(block) if step.coin()}
    if template.named_by:
        block.arguments["adopt_existing_on_create"] = step.coin()
        if template_name not in {other.parent[1] for other in TEMPLATES.values() if other.parent} and step.coin(0.3):
            block.repeat = step.choose(["count", "for_each"])
            block.names.append(step.new_name(template_name))
    step.config.blocks.append(block)
    return block


def _free_parent(step, child):
    def has_room(parent):
        siblings = [block.template_name for block in step.config.children(parent)]
        return child.template.named_by or child.template_name not in siblings

    wanted = child.template.parent[1]
    return step.block(lambda block: block.template_name == wanted and block is not child.parent and has_room(block))


def drop_block(config, block):
    """Takes its children out too, and returns them all."""
    family = [block, *config.children(block)]
    config.blocks = [other for other in config.blocks if other not in family]
    return family


@edit(5)
def add(step):
    return add_block(step, step.choose(TEMPLATES)).address


@edit(3)
def destroy(step):
    block = step.applied_block(lambda block: not set(step.config.children(block)) & set(step.restructured))
    family = drop_block(step.config, block)
    step.restructured += family
    step.config.dropped += family
    return ", ".join(each.address for each in family)


def _forget(step, address):
    step.statements.append(hcl_block("removed", f"from = {address}", hcl_block("lifecycle", "destroy = false")))


def _import(step, address, import_id):
    step.statements.append(hcl_block("import", f"to = {address}", f"id = {json.dumps(import_id)}"))


def _ids(step, block):
    return [step.state[address]["id"] for address in block.addresses.values()]


@edit(1.5)
def removed(step):
    block = step.applied_block(lambda block: not step.config.children(block))
    step.config.dropped += drop_block(step.config, block)
    _forget(step, block.address)
    return block.address


@edit(3)
def bring_back(step):
    """Declares a dropped block again, and imports or adopts whatever is left of it."""

    def fits(block):
        if block in step.restructured or any(address.startswith(block.address) for address in step.state):
            return False
        siblings = [other.template_name for other in step.config.children(block.parent)]
        has_parent = block.parent is None or block.parent in step.config.blocks
        return has_parent and (block.template.named_by or block.template_name not in siblings)

    block = step.choose(filter(fits, step.config.dropped))
    step.config.dropped.remove(block)
    step.config.blocks.append(block)
    step.restructured.append(block)
    live = {instance.name: instance for instance in step.control.instances()}
    if _is_instance(block) and set(block.names) <= live.keys() and step.coin():
        for name, address in block.addresses.items():
            _import(step, address, live[name].uid)
        block.arguments |= {"desired_state": "running"} if _suspends(block) else {}
        return f"{block.address} is imported"
    block.arguments |= {"adopt_existing_on_create": True} if block.template.named_by else {}
    return f"{block.address} is adopted"


@edit(2)
def rename_subresource(step):
    block = step.applied_block(_is_subresource)
    block.names[0] = step.new_name(block.template_name)
    return f"{block.address}: {block.names}"


@edit(1.5)
def move_to_another_parent(step):
    block = step.applied_block(lambda block: block.parent)
    try:
        block.parent = _free_parent(step, block)
    except NothingToEditError:
        block.parent = add_block(step, block.template.parent[1])
    return f"{block.address}: {block.parent.address}"


@edit(1, risky=True)
def declare_twice(step):
    twin = copy.copy(original := step.applied_block(_is_object))
    twin.label, twin.names = step.new_name("twin"), list(original.names)
    twin.versions = dict(original.versions)
    twin.arguments = original.arguments | ({"adopt_existing_on_create": True} if twin.template.named_by else {})
    step.config.blocks.append(twin)
    return f"{original.address} as {twin.address}" + (
        f"; {_change(step, twin, [*twin.template.changeable, *twin.template.lists])}" if _has_values(twin) else ""
    )


# Addresses


def _relabel(step, block):
    old = block.address
    block.label = step.new_name("renamed")
    return old


@edit(2)
def rename_with_moved(step):
    block = step.applied_block()
    old = _relabel(step, block)
    step.statements.append(hcl_block("moved", f"from = {old}", f"to = {block.address}"))
    return f"{old} to {block.address}"


@edit(2, risky=True)
def rename_without_moved(step):
    block = step.applied_block()
    return f"{_relabel(step, block)} to {block.address}"


def _rename_with_import(step):
    block = step.applied_block(_is_object)
    ids = _ids(step, block)
    old = _relabel(step, block)
    for address, import_id in zip(block.addresses.values(), ids, strict=True):
        _import(step, address, import_id)
    return old, block.address


@edit(2, risky=True)
def rename_with_import(step):
    return " to ".join(_rename_with_import(step))


@edit(1.5)
def rename_with_removed_and_import(step):
    old, new = _rename_with_import(step)
    _forget(step, old)
    return f"{old} to {new}"


@edit(2)
def add_or_remove_last_instance(step):
    block = step.applied_block(lambda block: block.repeat)
    if len(block.names) > 1 and step.coin():
        block.names.pop()
    else:
        block.names.append(step.new_name(block.template_name))
    return f"{block.address}: {block.names}"


@edit(2, risky=True)
def shift_instances(step):
    block = step.applied_block(lambda block: block.repeat == "count")
    if len(block.names) > 1 and step.coin():
        block.names.pop(0)
    else:
        block.names.insert(0, step.new_name(block.template_name))
    return f"{block.address}: {block.names}"


def _switch_repeat(step):
    block = step.applied_block(lambda block: block.repeat)
    old = block.addresses
    block.repeat = "count" if block.repeat == "for_each" else "for_each"
    return block, old


@edit(1)
def switch_count_and_for_each_with_moved(step):
    block, old = _switch_repeat(step)
    for name, address in block.addresses.items():
        step.statements.append(hcl_block("moved", f"from = {old[name]}", f"to = {address}"))
    return f"{block.address}: {block.repeat}"


@edit(1, risky=True)
def switch_count_and_for_each_without_moved(step):
    block, _ = _switch_repeat(step)
    return f"{block.address}: {block.repeat}"


# The command line


def _replaceable(step, suits):
    block = step.applied_block(suits)
    return block, step.choose(block.addresses.values())


def _is_easy_to_replace(block):
    return not _suspends(block) and not block.arguments.get("keep_on_destroy")


@edit(2)
def replace(step):
    _, address = _replaceable(step, _is_easy_to_replace)
    step.options.append(f"-replace={address}")
    return address


@edit(1.5)
def taint(step):
    _, address = _replaceable(step, _is_easy_to_replace)
    step.tainted.append(address)
    return address


@edit(1)
def taint_and_rename(step):
    block, address = _replaceable(
        step, lambda block: block.template.named_by and not (_suspends(block) or block.repeat)
    )
    step.tainted.append(address)
    block.names = [step.new_name(block.template_name)]
    return f"{address}: {block.names}"


@edit(1, risky=True)
def replace_or_taint_what_is_kept(step):
    _, address = _replaceable(step, lambda block: not _is_easy_to_replace(block))
    if step.coin():
        step.tainted.append(address)
        return f"taint {address}"
    step.options.append(f"-replace={address}")
    return f"-replace {address}"


@edit(1)
def replace_and_fail_midway(step):
    """Leaves a deposed object for the next step."""
    block, address = _replaceable(step, lambda block: _is_subresource(block) and _is_easy_to_replace(block))
    block.create_before_destroy = True
    block.arguments["adopt_existing_on_create"] = True
    step.options.append(f"-replace={address}")
    # Terraform deletes a deposed object only after what depends on its successor is done.
    step.statements.append(failing_dependant(block, next(step.serial)))
    return address


@edit(2)
def skip_refresh(step):
    step.options.append("-refresh=false")
    return "-refresh=false"


@edit(1.5)
def target(step):
    blocks = step.random.sample(step.config.blocks, len(step.config.blocks) // 3)
    step.options += [f"-target={block.address}" for block in blocks]
    return ", ".join(block.address for block in blocks)


# The cloud


def _outside(step, description, action):
    """Acts now, or between the plan and its apply. The cabinet may refuse, as when the object is gone by then."""

    def attempt():
        try:
            action()
        except ControlError as error:
            return f"{description}: refused: {error}"
        return description

    if step.coin():
        return attempt()
    step.after_plan.append(attempt)
    return f"after the plan: {description}"


def _in_state(step, suits):
    """A block, the name of one of its objects, and the UUID of that instance or of its parent."""
    block = step.block(lambda block: suits(block) and set(block.addresses.values()) <= step.state.keys())
    name = step.choose(block.names)
    return block, name, step.state[block.addresses[name]]["id"][:36]


@edit(8)
def change_outside(step):
    """Often changes the same resource in the configuration too, since that is when a value gets reset."""
    block, name, uid = _in_state(step, lambda block: _is_object(block) and block.template.changeable)
    resource_type = _resource_type(block)
    path = step.choose(block.template.changeable)
    value = _another_value(step, block, path)
    code, _, member = next(spec.path for spec in resource_type.attributes.values() if spec.name == path).partition(".")
    params = {code: {member: value} if member else value}

    def action():
        if _is_subresource(block):
            step.control.change_subresource(uid, resource_type.name, name, params)
        else:
            step.control.start_job(uid, "modify", params)

    done = _outside(step, f"{block.address} ({name}): {params}", action)
    others = [other for other in [*block.template.changeable, *block.template.lists] if other != path]
    return f"{done}; {_change(step, block, others)}" if others and step.coin(0.7) else done


@edit(1.5)
def delete_outside(step):
    block, name, uid = _in_state(step, lambda block: block.template.named_by)
    if _is_instance(block):
        return _outside(step, name, lambda: step.control.delete(uid))
    return _outside(step, name, lambda: step.control.delete_subresource(uid, _resource_type(block).name, name))


@edit(0.5)
def suspend_outside(step):
    _, name, uid = _in_state(step, _suspends)
    return _outside(step, name, lambda: step.control.start_job(uid, "suspend"))


@edit(1)
def add_subresource_outside(step):
    block, _, uid = _in_state(step, _is_subresource)
    resource_type, name = _resource_type(block), step.new_name("foreign")
    return _outside(
        step,
        f"{name} beside {block.address}",
        lambda: step.control.add_subresource(uid, resource_type.name, {resource_type.key[0]: name}),
    )


@edit(0.7)
def fail_next_job(step):
    step.after_plan.append(lambda: step.control.next_job("fail", "The job failed on purpose"))
    return "the first job of the apply fails"
