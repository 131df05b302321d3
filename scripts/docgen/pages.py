"""The reference pages, in the Terraform Registry's layout."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from nubes.catalog.catalog import load_catalog
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import ChildType, OperationType, ResourceType
from nubes.plugin.schema import Attribute, Nested, Schema
from nubes.provider.provider import NubesProvider
from scripts.docgen import actions, lifecycle, parameters
from scripts.docgen.examples import Examples, render
from scripts.docgen.markdown import code, codes, fenced, page, resource_link, section, sentence, table, text

_HERE = Path(__file__).parent
_FOLDERS = ("resources", "data-sources", "ephemeral-resources", "actions")
# An attribute that this many types have is described once, on the index page.
_OFTEN = 4
_NEVER_SHARED = ("id", "resource_name", "password")


def pages() -> dict[str, str]:
    """By path under docs/."""
    return dict(_Reference().pages())


def existing(docs: Path) -> dict[str, str]:
    files = [*docs.glob("index.md"), *(file for folder in _FOLDERS for file in docs.glob(f"{folder}/*.md"))]
    return {file.relative_to(docs).as_posix(): file.read_text(encoding="utf-8") for file in files}


class _Reference:
    def __init__(self) -> None:
        self._catalog = load_catalog([])
        self._provider = NubesProvider(self._catalog)
        self._examples = Examples(self._catalog)
        self._schemas = {name: resource.schema for name, resource in self._provider.resources.items()}
        times = Counter(pair for name in self._schemas for pair in self._beside_parameters(name).items())
        self._shared = [pair for pair, count in times.items() if count >= _OFTEN and self._may_share(pair[0])]

    def pages(self) -> Iterator[tuple[str, str]]:
        yield "index.md", self._index()
        for name, schema in self._schemas.items():
            resource_type = self._catalog.resource_types.get(name)
            content = self._resource(resource_type, schema) if resource_type else self._any_operation(name, schema)
            yield f"resources/{name.removeprefix(TYPE_PREFIX)}.md", content
        for name, source in self._provider.data_sources.items():
            schema = source.schema
            sections = self._plain_sections(schema, _snippet(name))
            content = page(f"{name} (data source)", "", schema.description, *sections)
            yield f"data-sources/{name.removeprefix(TYPE_PREFIX)}.md", content
        for name, ephemeral in self._provider.ephemeral_resources.items():
            sections = self._plain_sections(ephemeral.schema, _snippet(name))
            about = f"{ephemeral.schema.description} See [Keep secrets out of the state](../guides/secrets.md)."
            content = page(f"{name} (ephemeral resource)", "", about, *sections)
            yield f"ephemeral-resources/{name.removeprefix(TYPE_PREFIX)}.md", content
        for name, action in self._provider.actions.items():
            example = section("Example", fenced("terraform", _snippet(name)))
            arguments = section("Arguments", _table(list(action.schema.attributes.items())))
            sections = (actions.NOTE, example, arguments, actions.operations(self._catalog))
            content = page(f"{name} (action)", "", action.schema.description, *sections)
            yield f"actions/{name.removeprefix(TYPE_PREFIX)}.md", content

    def _may_share(self, name: str) -> bool:
        parents = (
            resource_type.parent_attribute
            for resource_type in self._catalog.resource_types.values()
            if isinstance(resource_type, ChildType)
        )
        if name.endswith(("_wo", "_wo_version")):
            return False
        return name not in (*_NEVER_SHARED, *parents, *self._catalog.named_outputs)

    def _beside_parameters(self, type_name: str) -> dict[str, Attribute]:
        resource_type = self._catalog.resource_types.get(type_name)
        taken = {spec.attribute[0] for spec in resource_type.attributes.values()} if resource_type else set()
        return {name: each for name, each in self._schemas[type_name].attributes.items() if name not in taken}

    def _index(self) -> str:
        # Where types word one attribute differently, the longest wording covers the others.
        fullest = dict(sorted(self._shared, key=lambda pair: len(pair[1].description)))
        shared = [(name, each) for name, each in self._shared if fullest[name] == each]
        sources = self._provider.data_sources
        parts = {
            "example": fenced("terraform", _snippet("provider")),
            "arguments": _table(list(self._provider.schema.attributes.items())),
            "resources": table(["Service", "Instance", "On that instance"], self._services()),
            "data_sources": table(
                ["Data source", "What it gives"],
                ([resource_link(name, "data-sources/"), each.schema.description] for name, each in sources.items()),
            ),
            "shared_arguments": _table([pair for pair in shared if _is_input(pair[1])]),
            "shared_outputs": _table([pair for pair in shared if not _is_input(pair[1])]),
        }
        return page("Nubes provider", "", (_HERE / "index.md.in").read_text(encoding="utf-8").format(**parts).strip())

    def _services(self) -> Iterator[list[str]]:
        for resource_type in sorted(
            self._catalog.instances.values(), key=lambda resource_type: resource_type.service.service.english.casefold()
        ):
            children = ", ".join(resource_link(name, "resources/") for name in self._children(resource_type))
            yield [
                text(resource_type.service.service.english),
                resource_link(resource_type.type_name, "resources/"),
                children,
            ]

    def _children(self, parent: ResourceType) -> list[str]:
        kinds = self._catalog.resource_types.values()
        return [
            resource_type.type_name
            for resource_type in kinds
            if isinstance(resource_type, ChildType) and resource_type.service is parent.service
        ]

    def _resource(self, resource_type: ResourceType, schema: Schema) -> str:
        info, examples = resource_type.service.service, self._examples.of(resource_type.type_name)
        head = self._catalog.instances[info.id]
        if resource_type is head:
            family = f"Service {info.id}, «{text(info.title)}» in the personal cabinet."
            if children := self._children(resource_type):
                family += f" See also {', '.join(map(resource_link, children))}."
        else:
            family = f"Its parent is a {resource_link(head.type_name)}."
        instance_name = next(each.naming_arguments["resource_name"] for each in examples if each.resource_type is head)
        others = self._beside_parameters(resource_type.type_name)
        own = [(name, each) for name, each in others.items() if not self._is_shared(name, each)]
        rows = [
            *(_beside_row(resource_type, name, each) for name, each in own if each.required),
            *parameters.rows(self._catalog, resource_type),
            *(_beside_row(resource_type, name, each) for name, each in own if each.optional),
        ]
        return page(
            f"{resource_type.type_name} (resource)",
            info.english,
            f"{sentence(schema.description)} {family}".strip(),
            section("Example", fenced("terraform", render(examples))),
            section(
                "Arguments",
                table(["Name", "Type", "Default", "[A change](../index.md#reading-a-page)", "Notes"], rows),
                self._shared_line(others, inputs=True),
            ),
            self._outputs(others),
            section("Destroy", lifecycle.destroy(resource_type)),
            section("Import", lifecycle.import_(resource_type, str(instance_name))),
        )

    def _any_operation(self, name: str, schema: Schema) -> str:
        return page(
            f"{name} (resource)",
            "",
            schema.description,
            *self._plain_sections(schema, render(self._examples.of(name))),
            section("Destroy", lifecycle.NOTHING_TO_UNDO),
            section("Import", lifecycle.NOTHING_TO_IMPORT),
        )

    def _plain_sections(self, schema: Schema, example: str) -> list[str]:
        """For a type that does not come from the catalogue."""
        own = [pair for pair in schema.attributes.items() if _is_input(pair[1]) and not self._is_shared(*pair)]
        return [
            section("Example", fenced("terraform", example)),
            section("Arguments", _table(own), self._shared_line(schema.attributes, inputs=True)),
            self._outputs(schema.attributes),
        ]

    def _outputs(self, attributes: Mapping[str, Attribute]) -> str:
        own = [pair for pair in attributes.items() if not _is_input(pair[1]) and not self._is_shared(*pair)]
        return section("Outputs", _table(own), self._shared_line(attributes, inputs=False))

    def _is_shared(self, name: str, attribute: Attribute) -> bool:
        return (name, attribute) in self._shared

    def _shared_line(self, attributes: Mapping[str, Attribute], *, inputs: bool) -> str:
        names = [name for name, each in attributes.items() if self._is_shared(name, each) and _is_input(each) == inputs]
        what = "arguments" if inputs else "outputs"
        return f"[Shared {what}](../index.md#shared-{what}): {codes(sorted(names))}." if names else ""


def _snippet(name: str) -> str:
    return (_HERE / "snippets" / f"{name}.tf").read_text(encoding="utf-8")


def _is_input(attribute: Attribute) -> bool:
    return attribute.required or attribute.optional


def _beside_row(resource_type: ResourceType, name: str, attribute: Attribute) -> list[str]:
    if not attribute.required:
        change = ""
    elif isinstance(resource_type, OperationType):
        change = "runs again"
    else:
        change = "replaces" if isinstance(resource_type, ChildType) else "**create-only**"
    return [code(name), _type(attribute), "**required**" if attribute.required else "", change, attribute.description]


def _table(attributes: list[tuple[str, Attribute]]) -> str:
    return table(["Name", "Type", "Notes"], _rows(attributes, ""))


def _rows(attributes: list[tuple[str, Attribute]], within: str) -> Iterator[list[str]]:
    for name, attribute in attributes:
        type_ = _type(attribute) + (", **required**" if attribute.required else "")
        yield [code(within + name), type_, attribute.description]
        if isinstance(nested := attribute.type, Nested):
            yield from _rows(list(nested.attributes.items()), name + ("[]." if nested.nesting == "list" else "."))


def _type(attribute: Attribute) -> str:
    type_ = attribute.type
    if isinstance(type_, Nested):
        name = "list of objects" if type_.nesting == "list" else "object"
    else:
        name = type_ if isinstance(type_, str) else f"{type_[0]} of {type_[1]}s"
    if attribute.write_only:
        return f"{name}, [write-only](../guides/secrets.md#write-only-arguments)"
    return f"{name}, sensitive" if attribute.sensitive else name
