"""A configuration as data that edits can change, and its text."""

import json
from dataclasses import dataclass, field

from tests.e2e.generated.resources import TEMPLATES

# Whatever is computed from this resource is unknown in each plan that changes it.
CLOCK = "terraform_data.clock"


@dataclass(eq=False)
class Block:
    template_name: str
    label: str
    # One name, or with `repeat` one for each instance.
    names: list
    arguments: dict
    parent: "Block | None" = None
    # How it refers to its parent: by "id", by "name", by an id that is known "late", or through a "data" source.
    reference: str = "id"
    repeat: str | None = None  # "count" or "for_each"
    # A block and its named output, which `json_env` holds for as long as that block is there.
    reads: "tuple[Block, str] | None" = None
    late: list = field(default_factory=list)
    # The version of each secret that is written as write-only.
    versions: dict = field(default_factory=dict)
    ignored: list = field(default_factory=list)
    create_before_destroy: bool = False
    replaced_by_clock: bool = False
    # How many steps in a row ended with an error about it.
    failures: int = 0

    @property
    def template(self):
        return TEMPLATES[self.template_name]

    @property
    def address(self):
        return f"{self.template.type}.{self.label}"

    @property
    def addresses(self):
        """The address of each instance, by its name."""
        if self.repeat == "count":
            return {name: f"{self.address}[{index}]" for index, name in enumerate(self.names)}
        if self.repeat == "for_each":
            return {name: f'{self.address}["{name}"]' for name in self.names}
        return {self.names[0]: self.address}


@dataclass
class Configuration:
    blocks: list = field(default_factory=list)
    # Blocks that were taken out, and whose objects may still be in the cloud.
    dropped: list = field(default_factory=list)
    clock: int = 0

    def children(self, parent):
        return [block for block in self.blocks if block.parent is parent]

    def write_only_values(self):
        """What no plan shows: by the address of a block, the value of each write-only secret."""
        return {block.address: {name: block.arguments[name] for name in block.versions} for block in self.blocks}

    def text(self):
        clock = hcl_block('resource "terraform_data" "clock"', f"input = {self.clock}")
        return "\n".join([clock, *(_resource(block, self._read_by(block)) for block in self.blocks)])

    def _read_by(self, block):
        source, output = block.reads or (None, None)
        if source not in self.blocks or "json_env" in block.versions:
            return {}
        return {"json_env": json.dumps({"PEER": f"${{{source.address}.{output}}}"})}


def hcl_block(head, *lines):
    body = "".join(f"  {line}\n" for text in lines for line in text.splitlines())
    return f"{head} {{\n{body}}}\n"


def failing_dependant(block, number):
    """A resource that is planned without error, and fails at apply once `block` is done."""
    provisioner = hcl_block('provisioner "local-exec"', 'command = "exit 1"')
    return hcl_block(f'resource "terraform_data" "fails{number}"', f"depends_on = [{block.address}]", provisioner)


def _resource(block, read):
    template, lines, source = block.template, [], ""
    name = block.names[0]
    if block.repeat == "count":
        lines.append(f"count = {len(block.names)}")
        name = f"${{{json.dumps(block.names)}[count.index]}}"
    elif block.repeat == "for_each":
        lines.append(f"for_each = toset({json.dumps(block.names)})")
        name = "${each.key}"

    values = ({template.named_by: "NAME"} if template.named_by else {}) | template.constant | block.arguments | read
    objects = {}
    for path, value in values.items():
        expression = f"jsonencode({json.dumps(value)})" if isinstance(value, list) else json.dumps(value)
        expression = expression.replace("NAME", name) if path not in block.arguments else expression
        if path in block.late:
            expression = _late(expression)
        attribute, _, member = path.partition(".")
        if member:
            objects.setdefault(attribute, []).append(f"{member} = {expression}")
        elif path in block.versions:
            lines += [f"{path}_wo = {expression}", f"{path}_wo_version = {_version(block, path)}"]
        else:
            lines.append(f"{attribute} = {expression}")
    lines += [f"{attribute} = {{ {', '.join(members)} }}" for attribute, members in objects.items()]

    if parent := block.parent:
        references = {
            "id": f"{parent.address}.id",
            "name": f"{parent.address}.resource_name",
            "late": _late(f"{parent.address}.id"),
            "data": f"data.nubes_instance.{block.label}.id",
        }
        lines.append(f"{template.parent[0]} = {references[block.reference]}")
        if block.reference == "data":
            head = f'data "nubes_instance" "{block.label}"'
            source = hcl_block(head, f"id = {parent.address}.id", f"depends_on = [{CLOCK}]")

    ignored = [f"{path}_wo_version" if path in block.versions else path for path in block.ignored]
    lifecycle = [f"ignore_changes = [{', '.join(ignored)}]"] if ignored else []
    if block.create_before_destroy:
        lifecycle.append("create_before_destroy = true")
    if block.replaced_by_clock:
        lifecycle.append(f"replace_triggered_by = [{CLOCK}]")
    if lifecycle:
        lines.append(hcl_block("lifecycle", *lifecycle))
    return source + hcl_block(f'resource "{template.type}" "{block.label}"', *lines)


def _version(block, path):
    """Every second version of a late value is late too."""
    version = block.versions[path]
    return _late(version) if path in block.late and version % 2 else version


def _late(expression):
    return f"[{expression}][{CLOCK}.output * 0]"
