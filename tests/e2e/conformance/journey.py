"""Takes the examples of all types through their life in one workspace, and writes down what each step saw.

A step yields, for each type, what it saw and what it should have seen. The cloud's side is read from the emulator's
own records, and compared with none of the provider's code.
"""

import copy
import json
import re

from nubes.catalog.resource_types import AnyOperationType, InstanceType, ModifierType, SubresourceType
from nubes.hcl.writing import Block, Expression, document
from scripts.docgen.examples import Examples, render
from tests.e2e.conformance.go_state import in_go_form
from tests.e2e.conformance.rules import (
    CATALOG,
    KINDS,
    SPARE_KAFKA,
    another_value,
    is_mutable,
    is_readable,
    subject,
    types_with,
    why_not,
)

STEPS = (
    "create",
    "empty_plan",
    "go_state",
    "change",
    "drift",
    "import",
    "generated_config",
    "outside_deletion",
    "destroy",
)


def address(kind):
    return f"{kind.type_name}.example"


class Journey:
    def __init__(self, cloud, new_workspace):
        self.control = cloud.control
        self.new_workspace = new_workspace
        self.terraform = new_workspace("all")
        self.resources = Examples(CATALOG).resources

    def step_create(self):
        self.apply()
        for kind in KINDS.values():
            if isinstance(kind, AnyOperationType):
                yield kind, self.runs(kind), 1
                continue
            wanted = {
                path: value
                for path, value in self.resources[address(kind)].values.items()
                if "Expression(" not in repr(value)
            }
            live = self.live(kind)
            held = {path: trimmed(dig(live, path), value) for path, value in wanted.items()}
            yield kind, [live is not None, plain(held)], [True, plain(wanted)]

    def step_empty_plan(self):
        self.control.clear_logs()
        changes = self.terraform.plan().changes
        assert self.control.requests(writes_only=True) == []
        assert changes.keys() <= set(map(address, KINDS.values()))
        for kind in KINDS.values():
            yield kind, changes.get(address(kind)), None

    def step_go_state(self):
        """The same state with all taken out that the Go provider would not have written."""
        state = json.loads((self.terraform.path / "terraform.tfstate").read_text())
        for each in state["resources"]:
            resource = self.resources[f"{each['type']}.{each['name']}"]
            each["instances"] = [in_go_form(resource, each["instances"][0]["attributes"])]
        terraform = self.new_workspace("switched")
        terraform.write(render(self.resources.values()))
        terraform.write(json.dumps(state), "terraform.tfstate")
        changes = terraform.plan().changes
        for kind in KINDS.values():
            yield kind, changes.get(address(kind)), None

    def step_change(self):
        self.control.seed("kafka", "spare-kafka", uid=SPARE_KAFKA)
        # Children go first and alone, so that no parent can do their work for them.
        for instances in (False, True):
            kinds, wanted = types_with("change", instances), {}
            for kind in kinds:
                resource = self.resources[address(kind)]
                if isinstance(kind, AnyOperationType):
                    resource.naming_arguments["run_id"] = "2"
                else:
                    path = subject(kind).path
                    wanted[kind.type_name] = resource.values[path] = another_value(kind, dig(self.live(kind), path), 0)
            changes = self.apply(converges=True).changes
            assert changes.keys() == set(map(address, kinds))
            for kind in kinds:
                if isinstance(kind, AnyOperationType):
                    yield kind, self.runs(kind), 1
                else:
                    value = wanted[kind.type_name]
                    held = trimmed(dig(self.live(kind), subject(kind).path), value)
                    yield kind, [changes[address(kind)], plain(held)], ["update", plain(value)]

    def step_drift(self):
        for resource in self.resources.values():
            resource.extra_arguments.pop(
                "keep_on_destroy", None
            )  # with it, drift that forces a replacement is a plan error
        self.apply()
        instances = types_with("drift", instances=True)
        yield from self.drift(types_with("drift", instances=False))
        yield from self.drift([kind for kind in instances if is_mutable(kind, subject(kind))])
        # An ordinary plan would stop at a create-only value that the configuration sets.
        yield from self.drift([kind for kind in instances if not is_mutable(kind, subject(kind))], "-refresh-only")

    def drift(self, kinds, *options):
        before = {kind.type_name: dig(self.live(kind), subject(kind).path) for kind in kinds}
        after = {}
        for kind in kinds:
            after[kind.type_name] = another_value(kind, before[kind.type_name], 0 if why_not(kind, "change") else 1)
            self.edit(kind, after[kind.type_name])
        plan = self.terraform.plan_json(*options)
        drifted, planned = by_address(plan, "resource_drift"), by_address(plan, "resource_changes")
        refreshed = {
            each["address"]: each["values"] for each in plan["prior_state"]["values"]["root_module"]["resources"]
        }
        for kind in kinds:
            self.edit(kind, before[kind.type_name])
            spec, value = subject(kind), after[kind.type_name]
            shown = dig(refreshed[address(kind)], spec.name)
            shown = trimmed(json.loads(shown) if spec.param.is_json else shown, value)
            if options:
                actions, due = drifted.get(address(kind), {}).get("actions"), ["update"]
            else:
                actions, due = planned[address(kind)]["actions"], ["no-op"]
                if spec.path in self.resources[address(kind)].values:
                    due = ["update"] if is_mutable(kind, spec) else ["delete", "create"]
            yield kind, [plain(shown), actions], [plain(value), due]

    def step_import(self):
        """By display names. Flags are not in the cloud, so the configuration that matches it has none."""
        resources = copy.deepcopy(self.importable(), {id(kind): kind for kind in KINDS.values()})
        for resource in resources:
            resource.extra_arguments = {}
            if isinstance(kind := resource.resource_type, ModifierType):  # an import takes in every entry of a list
                resource.values = {path: self.live(kind)[path] for path in resource.values}
        terraform = self.new_workspace("imported")
        terraform.write(render(resources) + self.import_blocks(lambda uid: self.control.instance(uid).name))
        self.control.clear_logs()
        planned = by_address(terraform.plan_json(), "resource_changes")
        terraform.run("apply", "tfplan")
        terraform.assert_no_changes()
        assert self.control.requests(writes_only=True) == []
        for kind in types_with("import"):
            change, values = planned[address(kind)], self.resources[address(kind)].values
            updated = [name for name, value in change["before"].items() if change["after"].get(name) != value]
            hidden = [
                spec.name for spec in kind.attributes.values() if spec.path in values and not is_readable(kind, spec)
            ]
            yield kind, [change["actions"], updated], [["update" if hidden else "no-op"], hidden]

    def step_generated_config(self):
        """By UUIDs. Terraform writes no secret, so the user fills in the required ones."""
        terraform = self.new_workspace("generated")
        terraform.write(self.import_blocks(str))
        terraform.plan("-generate-config-out=generated.tf", ok=None)
        blocks = re.split(r"(?m)^(?=resource )", (terraform.path / "generated.tf").read_text())
        filled = set()
        for at, block in enumerate(blocks[1:], 1):
            kind = KINDS[block.split('"')[1]]
            for spec in kind.attributes.values():
                if spec.required and (spec.sensitive or not is_readable(kind, spec)):
                    text = '"{}"' if spec.param.is_json else '"typed-in-by-hand"'
                    # Terraform 1.15 writes no line for an optional secret, where 1.11 writes a null.
                    head, body = re.sub(rf"(?m)^ +{spec.name} += null.*\n", "", blocks[at]).split("\n", 1)
                    blocks[at] = f"{head}\n  {spec.name} = {text}\n{body}"
                    filled.add(kind.type_name)
        terraform.write("".join(blocks), "generated.tf")
        changes = terraform.plan().changes
        for kind in types_with("generated_config"):
            yield kind, changes[address(kind)], "update" if kind.type_name in filled else "import"

    def step_outside_deletion(self):
        kinds = types_with("outside_deletion")
        listed = [kind for kind in kinds if isinstance(kind, SubresourceType) and kind.key]
        for kind in sorted(listed, key=lambda kind: kind.name == "kv"):  # an engine takes its secrets with it
            self.control.delete_subresource(self.uid(kind), kind.name, self.key(kind))
        alone = self.terraform.plan().changes
        for at, instance in enumerate(self.control.instances()):
            self.control.delete(instance.uid, erase=at % 2 == 1)
        self.resources = Examples(CATALOG).resources
        for resource in self.resources.values():
            if not isinstance(resource.resource_type, AnyOperationType):
                resource.extra_arguments["keep_on_destroy"] = False
            if isinstance(resource.resource_type, InstanceType) and resource.resource_type.offers("suspend"):
                resource.extra_arguments["suspend_on_destroy"] = False
        with_parent = self.apply().changes
        for kind in kinds:
            actions = [alone.get(address(kind))] if kind in listed else []
            actions.append(with_parent.get(address(kind)))
            yield kind, [set(actions), self.live(kind) is not None], [{"create"}, True]

    def step_destroy(self):
        """With the flags that really delete, which the step before has applied."""
        self.control.disable_rules(["suspend_before_delete"])
        self.control.clear_logs()
        before = {kind.type_name: self.live(kind) for kind in KINDS.values() if not isinstance(kind, AnyOperationType)}
        self.terraform.destroy()
        assert self.terraform.state() == {}
        for kind in KINDS.values():
            if isinstance(kind, AnyOperationType):
                yield kind, self.runs(kind), 0
            elif isinstance(kind, ModifierType):
                due = {path: before[kind.type_name].get(path) for path in kind.attributes}
                for undo in kind.definition.delete_params:
                    due[undo.code] = undo.value or [entry | undo.each for entry in due[undo.code]]
                yield kind, plain({path: self.live(kind).get(path) for path in due}), plain(due)
            else:
                yield kind, self.live(kind) is None, "delete" in kind.operations

    def apply(self, converges=False):
        self.control.clear_logs()
        self.terraform.write(render(self.resources.values()))
        result = self.terraform.apply(converges=converges)
        assert [str(each) for each in result.warnings if "other values than it was sent" in each] == []
        self.ids = {name: each["attributes"]["id"] for name, each in self.terraform.state().items()}
        return result

    def importable(self):
        return [each for each in self.resources.values() if not isinstance(each.resource_type, AnyOperationType)]

    def import_blocks(self, spelled):
        blocks = []
        for resource in self.importable():
            uid, *rest = self.ids[resource.address].split(":", 2)
            key = (
                f"/{rest[1]}"
                if isinstance(resource.resource_type, SubresourceType) and resource.resource_type.key
                else ""
            )
            blocks.append(Block("import", body=[{"to": Expression(resource.address), "id": spelled(uid) + key}]))
        return document(blocks)

    def uid(self, kind):
        """Of the instance, or of the parent."""
        return self.ids[address(kind)].split(":")[0]

    def key(self, kind):
        return self.ids[address(kind)].split(":", 2)[2]

    def runs(self, kind):
        operation = self.resources[address(kind)].naming_arguments.get("operation") or kind.name
        return len(self.control.jobs(self.uid(kind), operation=operation))

    def live(self, kind):
        """What the cloud holds for the type's example, by parameter code. None if it is not there."""
        instance = self.control.instance(self.uid(kind))
        if isinstance(kind, InstanceType) and instance.status == "deleted":
            return None
        if not isinstance(kind, SubresourceType):
            return instance.params
        if kind.collection == "records":
            found = [each for each in instance.params["records"] if each["recordName"] == self.key(kind)]
            return found[0] | {"recordInput": [{"record": each["recordInput"]} for each in found]} if found else None
        items = instance.subresources[kind.name]
        item = items.get(self.key(kind)) if kind.key else next(iter(items.values()), None)
        is_entry = item and kind.key and kind.attributes[kind.key[0]].param.is_list
        return {kind.key[0]: [item]} if is_entry else item

    def edit(self, kind, value):
        """Changes the subject behind Terraform's back."""
        for code in reversed(subject(kind).path.split(".")):
            value = {code: value}
        if isinstance(kind, SubresourceType):
            self.control.change_subresource(self.uid(kind), kind.name, self.key(kind), value)
        else:
            self.control.change(self.uid(kind), value)


def by_address(plan, section):
    return {each["address"]: each["change"] for each in plan.get(section, [])}


def dig(holder, path):
    for name in path.split("."):
        holder = (holder or {}).get(name)
    return holder


def plain(value):
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    return [plain(member) for member in value] if isinstance(value, list) else str(value).lower()


def trimmed(held, wanted):
    """Without the defaults and the last entries that the platform adds."""
    if isinstance(held, dict) and isinstance(wanted, dict):
        return {key: trimmed(held.get(key), member) for key, member in wanted.items()}
    if isinstance(held, list) and isinstance(wanted, list):
        return list(map(trimmed, held, wanted))
    return held
