"""Each parser of ours either reads its input or refuses it with its own error. `make fuzz` tries many more inputs."""

import json
import math
import tempfile
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from nubes.api.models import Instance
from nubes.api.replies import error_text, platform_text, retry_after
from nubes.api.vault import vault_value
from nubes.catalog.catalog import load_catalog
from nubes.catalog.model import CatalogError
from nubes.catalog.resource_types import SubresourceType
from nubes.common.durations import format_duration, parse_duration
from nubes.common.files import FileError
from nubes.common.json_values import as_text
from nubes.common.limits import RULE_FILE
from nubes.common.secrets import Redactor
from nubes.common.terminal import printable
from nubes.common.yaml_files import parse_yaml
from nubes.engine.plan.subresource_lookup import import_key, items_of, values_of_key
from nubes.hcl import syntax
from nubes.plugin.contract import ProviderError
from nubes.provider.private import Private, decode_private
from nubes.provider.schemas import schema_of

pytestmark = pytest.mark.slow

CATALOG = load_catalog([])
SUBRESOURCES = [kind for kind in CATALOG.resource_types.values() if isinstance(kind, SubresourceType)]
SERVICE_FILES = sorted((files("nubes.catalog") / "data" / "services").iterdir(), key=lambda file: file.name)

text = st.text(st.characters(codec="utf-8"))


def trees(keys):
    specs = st.none() | st.booleans() | st.integers(-(10**20), 10**20) | st.floats(-1e9, 1e9) | keys | text
    return st.recursive(
        specs, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys | text, inner, max_size=3)
    )


def bodies(*keys):
    return st.binary() | trees(st.sampled_from(keys)).map(lambda tree: json.dumps(tree).encode())


@given(text | st.text("0123456789.+-hmsnuµ e"))
def test_a_duration_is_positive_or_refused(written):
    try:
        seconds = parse_duration(written)
    except ValueError as error:
        assert "1h30m" in str(error)  # noqa: PT017
    else:
        assert 0 < seconds < math.inf


@given(st.integers(1, 10**6))
def test_a_duration_reads_back(seconds):
    assert parse_duration(format_duration(seconds)) == seconds


@given(bodies("error", "ERROR", "TITLE", "DETAIL", "errors", "message", "&#27;[2J", "<b>"))
@example(b"[" * 10_000)
def test_an_error_body_becomes_harmless_text(body):
    shown = platform_text(error_text(body), Redactor())
    assert shown == printable(shown)
    assert len(shown) <= 2001


@given(st.sampled_from(["users", "adminPass"]), bodies("value", "secret", "password", "token", "data", "record"))
def test_any_vault_reply_is_text(name, body):
    assert isinstance(vault_value(name, body, has_accounts=name == "users"), str)


@given(text | st.from_regex(r"[0-9]{1,400}|Mon, [0-9]{2} Jan [0-9]{1,6} [0-9:]{8} (GMT|[+-][0-9]{4})", fullmatch=True))
@example("0\x1f")
def test_any_retry_after_is_a_wait(header):
    assert retry_after(header) >= 0


@given(bodies("format", *Private.__struct_fields__) | st.builds(lambda n: b'{"format": %d}' % n, st.integers(-2, 5)))
def test_private_state_is_read_ignored_or_called_newer(stored):
    try:
        private = decode_private(stored)
    except ProviderError as error:
        assert "newer version" in error.summary  # noqa: PT017
    else:
        assert private is None or decode_private(private.encode()) == private


@given(st.sampled_from(SUBRESOURCES), text | st.text("ab/, @."))
def test_the_key_of_an_import_id_reads_back(kind, key):
    values = values_of_key(kind, key)
    assert values is None or values_of_key(kind, import_key(kind, values)) == values


@given(st.sampled_from(SUBRESOURCES), st.data())
def test_any_collection_gives_keyed_items_or_cannot_tell(kind, data):
    collection = data.draw(trees(st.sampled_from(["name", "email", "record", *kind.attributes])))
    parent = Instance(instance_uid="uid", explained_status="running", state={"out": {kind.collection: collection}})
    for item in items_of(kind, parent) or ():
        assert all(as_text(item[path]).strip() for path in kind.key)


def places_in(node):
    members = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [place for key, member in members for place in [(node, key), *places_in(member)]]


@pytest.mark.slow
@given(st.sampled_from(SERVICE_FILES), st.data())
def test_a_damaged_catalogue_file_gives_schemas_or_is_refused_by_name(file, data):
    content = yaml.load(file.read_text(), yaml.CSafeLoader)
    holder, key = data.draw(st.sampled_from(places_in(content)))
    if data.draw(st.booleans()):
        del holder[key]
    else:
        holder[key] = data.draw(
            trees(st.sampled_from(["code", "type", "map-fixed", "create", "modify", "id", "(a*)*"]))
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "damaged.yaml").write_text(yaml.dump(content, Dumper=yaml.CSafeDumper))
        try:
            catalog = load_catalog([Path(folder)])
        except CatalogError as error:
            assert ".yaml" in str(error) or "your catalogue file" in str(error)  # noqa: PT017
        else:
            assert all("id" in schema_of(kind).attributes for kind in catalog.resource_types.values())


@given(
    st.binary() | st.lists(st.sampled_from([*"-:,[]{}\n \t\u00a0\"'|?a", "&a ", "*a ", "<<: ", "!!map "])).map("".join)
)
def test_any_yaml_is_read_or_refused_by_name(written):
    try:
        file = parse_yaml(written if isinstance(written, bytes) else written.encode(), "my.yaml", RULE_FILE)
    except FileError as error:
        assert str(error).startswith("my.yaml:")  # noqa: PT017
    else:
        assert file.place(("a",)).startswith("my.yaml:")


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a = ", "}")])
def test_a_very_deep_expression_counts_as_computed(opening, closing):
    def value(depth):
        source = f'a = {opening * depth}"x"{closing * depth}\n'.encode()
        return syntax.constant(syntax.members(syntax.parse(source))["a"].value)

    assert "x" in str(value(60))
    assert value(1200) is syntax.NOT_CONSTANT
