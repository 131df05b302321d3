"""Named outputs in a user's catalogue files."""

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.catalog.lint.warnings import check_files
from nubes.catalog.model import CatalogError
from nubes.provider.schemas import schema_of

QUEUE = """
service: {id: 900, name: queue}
operations:
- {name: create, kind: instance, action: create, params: [{code: port, type: integer > 0}]}
named_outputs: [%s]
"""


def written(tmp_path, text):
    file = tmp_path / "queue.yaml"
    file.write_text(text)
    return [file]


def test_a_correction_adds_an_output_or_replaces_its_namesake(tmp_path):
    text = "service: 92\nnamed_outputs: [{name: host, paths: [primary]}, {name: replica_set, paths: [rs]}]"
    outputs = load_catalog(written(tmp_path, text)).instances[92].named_outputs

    assert {output.name: output.paths for output in outputs} == {
        "external_host": ("externalConnect",),
        "host": ("primary",),
        "replica_set": ("rs",),
    }


def test_a_parameter_keeps_its_name_and_the_check_says_so(tmp_path):
    files = written(tmp_path, QUEUE % "{name: port, paths: [port], type: number}, {name: host, paths: [host]}")
    attributes = schema_of(load_catalog(files).instances[900]).attributes

    assert (attributes["port"].optional, attributes["host"].optional) == (True, False)
    (remark,) = check_files(files)
    assert "named_outputs[port]: a parameter has this name" in remark.text


def test_no_shipped_output_has_the_name_of_a_parameter(catalog):
    for resource_type in catalog.instances.values():
        assert resource_type.named_outputs == resource_type.service.named_outputs


@pytest.mark.parametrize(
    ("outputs", "words"),
    [
        ("{name: id, paths: [a]}", '"id" cannot be an attribute name'),
        ("{name: service, paths: [a]}", '"service" cannot be an attribute name'),
        ("{name: Host, paths: [a]}", '"Host" cannot be an attribute name'),
        ("{name: host, paths: []}", "paths: it is empty"),
        ("{name: host, paths: [a]}, {name: host, paths: [b]}", "occurs more than once"),
        ("{name: peers, paths: ['a:b'], type: list}", "only an output of the type string"),
        ("{name: host, paths: [a], type: list}", "give the output host different types"),
    ],
)
def test_a_bad_output_is_refused(tmp_path, outputs, words):
    with pytest.raises(CatalogError, match=words):
        load_catalog(written(tmp_path, QUEUE % outputs))


def test_a_change_can_move_only_an_output_that_the_service_has(tmp_path):
    text = "service: 91\ncorrections: [{param: '*.disk', set: {changes_outputs: [hots]}, reason: test}]"
    with pytest.raises(CatalogError, match=r'disk\.changes_outputs: "hots" is not one of state_out, vault, host'):
        load_catalog(written(tmp_path, text))
