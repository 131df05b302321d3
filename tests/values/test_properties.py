"""The value codec and equality, over every parameter of the catalogue."""

import json

from hypothesis import assume, example, given
from hypothesis import strategies as st

from nubes.catalog.catalog import load_catalog
from nubes.catalog.model import Param
from nubes.common.json_values import UUID
from nubes.common.sentinels import MASK
from nubes.engine.plan.drift import drift
from nubes.values.codec import parse, to_terraform, to_wire
from nubes.values.equality import same, satisfies
from nubes.values.validation import problems_in_any_role

LEAVES = [
    (resource_type, spec)
    for resource_type in load_catalog([]).resource_types.values()
    for spec in resource_type.attributes.values()
]
ENTRIES_WITH_A_SECRET = next(leaf for leaf in LEAVES if leaf[1].path == "arrayMapFixedExample")
FREE = Param(code="jsonEnv", type="map")

words = st.text(st.characters(codec="utf-8", exclude_categories=["Cs", "Cc"]), max_size=12).filter(lambda t: t != MASK)
scalars = words | st.integers(-(10**12), 10**12) | st.booleans() | st.uuids().map(str)
trees = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3))


def values_of(param):
    if param.type == "boolean":
        return st.booleans()
    if param.is_integer:
        return st.integers(0, 10**9)
    if not param.is_json:
        return words | st.uuids().map(str)
    if not param.fields:
        return st.lists(words, max_size=3) if param.is_list else st.dictionaries(words, scalars, max_size=3)
    entry = st.fixed_dictionaries({}, optional={field.code: values_of(field) for field in param.fields})
    return st.lists(entry, max_size=3) if param.is_list else entry


leaves_with_values = st.sampled_from(LEAVES).flatmap(lambda pair: st.tuples(st.just(pair), values_of(pair[1].param)))


def respelled(value):
    """As the platform may echo it: other key order, quoted scalars, upper-case UUIDs."""
    if isinstance(value, dict):
        return {key: respelled(value[key]) for key in reversed(value)}
    if isinstance(value, list):
        return [respelled(member) for member in value]
    return UUID.sub(lambda match: match.group().upper(), value) if isinstance(value, str) else json.dumps(value)


@given(leaves_with_values)
def test_a_value_survives_terraform(example):
    (_, spec), value = example
    assert parse(spec.param, to_terraform(spec.param, value)) == value


@given(leaves_with_values)
def test_what_was_sent_satisfies_what_was_wanted(example):
    (_, spec), value = example
    assert satisfies(spec.param, value, parse(spec.param, to_wire(spec.param, value)))


@given(leaves_with_values)
@example((ENTRIES_WITH_A_SECRET, [{}, {"param1": 0}]))
def test_an_echo_in_another_spelling_is_no_drift(example):
    (resource_type, spec), value = example
    assume(not any(each.is_free_map or each.is_password or each.dns_type for each in (spec.param, *spec.param.fields)))
    remote = {spec.path: parse(spec.param, respelled(value))}
    assert spec.path not in drift(resource_type, remote, {spec.path: value})


@given(leaves_with_values)
@example((ENTRIES_WITH_A_SECRET, [{}, {}]))
@example((ENTRIES_WITH_A_SECRET, [{}, {"param1": 0}]))
def test_drift_is_reported_once(example):
    (resource_type, spec), value = example
    state = {path: found for path, found in drift(resource_type, {spec.path: value}, {}).items() if found is not None}
    again = drift(resource_type, {spec.path: value}, state)
    assert {path: found for path, found in again.items() if found is not None} == {}


@given(trees, trees)
def test_equality_is_reflexive_and_symmetric(one, other):
    assert same(one, one)
    assert same(one, other) == same(other, one)


@given(st.lists(st.integers(), min_size=2, unique=True))
def test_the_order_of_an_array_matters(numbers):
    assert not same(numbers, numbers[::-1])


@given(st.dictionaries(words, scalars, min_size=1), words, scalars)
def test_a_further_key_in_a_free_map_is_drift(env, key, value):
    assume(key not in env)
    assert not satisfies(FREE, env, env | {key: value})


@given(words, words | st.uuids().map(str), st.sampled_from([str.upper, str.strip, "{}\n".format, " {}".format]))
def test_every_character_of_a_free_map_counts_and_is_sent(key, text, edit):
    assert satisfies(FREE, {key: text}, {key: edit(text)}) == (text == edit(text))
    assert json.loads(to_wire(FREE, {key: edit(text)})) == {key: edit(text)}


@given(
    st.dictionaries(words, trees, max_size=4), st.sampled_from([None, 0, 2, "\t"]), st.sampled_from(["", "\n", "\r\n"])
)
def test_the_layout_of_json_text_means_nothing(env, indent, ending):
    assert parse(FREE, json.dumps(env, indent=indent) + ending) == env


@given(st.sampled_from(LEAVES), words | trees.map(json.dumps))
def test_any_text_is_accepted_or_explained(pair, text):
    _, spec = pair
    for problem in problems_in_any_role(spec, text):
        assert problem.where.startswith(spec.name)
        assert problem.text
