import copy

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nubes.common.sentinels import UNKNOWN
from nubes.plugin import codec
from nubes.plugin.schema import Attribute, Nested, Schema

DISK = {"gb": Attribute("number"), "tags": Attribute(("set", "string"))}
SCHEMA = Schema(
    {
        "text": Attribute("string"),
        "number": Attribute("number"),
        "flag": Attribute("bool"),
        "weights": Attribute(("map", ("list", "number"))),
        "boot": Attribute(Nested(DISK)),
        "disks": Attribute(Nested(DISK, "list")),
    }
)
EMPTY = dict.fromkeys(SCHEMA.attributes)


def decoded(**sent):
    return codec.decode(msgpack.packb(sent), SCHEMA)


def encoded(value, **options):
    packed, misfits = codec.encode(value, SCHEMA, **options)
    return msgpack.unpackb(packed), misfits


def or_absent(strategy):
    return st.none() | st.just(UNKNOWN) | strategy


numbers = or_absent(st.integers() | st.floats(-1e15, 1e15))
disks = or_absent(st.fixed_dictionaries({"gb": numbers, "tags": or_absent(st.lists(or_absent(st.text())))}))
objects = st.fixed_dictionaries(
    {
        "text": or_absent(st.text()),
        "number": numbers,
        "flag": or_absent(st.booleans()),
        "weights": or_absent(st.dictionaries(st.text(), or_absent(st.lists(numbers)))),
        "boot": disks,
        "disks": or_absent(st.lists(disks)),
    }
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(objects)
def test_round_trip(value):
    packed, misfits = codec.encode(value, SCHEMA, keep_unknown=True)
    assert (codec.decode(packed, SCHEMA), misfits) == (value, [])


@pytest.mark.parametrize("unknown", [msgpack.ExtType(0, b"\0"), msgpack.ExtType(12, msgpack.packb({1: False}))])
def test_unknowns_at_any_depth(unknown):
    value = decoded(text=unknown, disks=[unknown, {"gb": unknown, "tags": [unknown]}])
    assert value == {"text": UNKNOWN, "disks": [UNKNOWN, {"gb": UNKNOWN, "tags": [UNKNOWN]}]}


@pytest.mark.parametrize(
    ("sent", "expected"), [(3, 3), (3.0, 3), ("3", 3), ("-3.00", -3), ("0.1", 0.1), (1.5, 1.5), (str(10**30), 10**30)]
)
def test_numbers_arrive_in_any_form(sent, expected):
    value = decoded(text="3", disks=[{"gb": sent}], weights={"k": [sent]})
    for number in (value["disks"][0]["gb"], value["weights"]["k"][0]):
        assert (number, type(number)) == (expected, type(expected))
    assert value["text"] == "3"


def test_long_fractions_go_back_with_all_their_digits():
    third = "0." + "3" * 150
    for value in (decoded(number=third), codec.decode_json(f'{{"number": {third}}}'.encode())):
        assert value["number"] == pytest.approx(1 / 3)
        assert encoded(copy.deepcopy(value))[0]["number"] == third


def test_null_objects():
    assert codec.decode(b"", SCHEMA) is None
    assert codec.decode(codec.encode(None, SCHEMA)[0], SCHEMA) is None


def test_encoding_fills_drops_and_nulls_unknowns():
    value = {"extra": 1, "text": UNKNOWN, "boot": {"gb": UNKNOWN, "extra": 2}}
    assert encoded(value) == (EMPTY | {"boot": {"gb": None, "tags": None}}, [])


def test_primitives_convert_as_in_terraform():
    converted = {"text": "true", "number": "12", "flag": False}
    assert encoded({"text": True, "number": "12", "flag": "false"}) == (EMPTY | converted, [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("text", {}),
        ("number", "many"),
        ("number", True),
        ("number", float("nan")),
        ("flag", 1),
        ("weights", []),
        ("boot", "flat"),
        ("disks", {"gb": 1}),
    ],
)
def test_a_misfit_becomes_null_and_is_named(name, value):
    assert encoded({name: value}) == (EMPTY, [(name,)])


def test_half_a_surrogate_pair_is_replaced():
    assert encoded({"text": "a\ud800"})[0]["text"] == "a?"
