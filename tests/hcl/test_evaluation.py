"""The values of expressions: right or unknown, and found in bounded time."""

import pytest

from nubes.hcl.addresses import Address
from nubes.hcl.configuration import Configuration
from nubes.hcl.planned_keys import PlannedKeys
from nubes.hcl.reads import resources_in
from nubes.hcl.values import plain
from nubes.hcl.variable_files import Inputs

OWN = Address.parse("t.own")
UNKNOWN = "(unknown)"
OTHERS = """
resource "t" "two" { count = 2 }
resource "t" "edge" {
  vdc    = t.two[1].id
  nested = { vdc = t.two[0].id, none = null }
}
resource "t" "open" { for_each = data.d.keys.result }
resource "t" "off" { count = data.d.keys.result }
resource "t" "star" { for_each = toset(["*"]) }
resource "terraform_data" "held" { input = { id = t.edge.id } }
data "d" "keys" { of = t.edge.id }
module "far" { source = "example.com/far" }
locals {
  one   = local.other
  other = [local.one]
}
"""


@pytest.fixture
def values(configuration):
    def make(expression, others=OTHERS, *, is_complete=True, files=None):
        sources = configuration({"main.tf": f'{others}\nresource "t" "own" {{\nx = {expression}\n}}\n'} | (files or {}))
        keys = PlannedKeys.of(map(Address.parse, ['t.open["a"]', 't.open["b"]']), is_complete=is_complete)
        return Configuration(sources, Inputs(), keys)

    return make


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - 7 % 4", 4),
        ("6 / 3", 2),
        ("1.5 * 1024", 1536),
        ("0.1 + 0.2 == 0.3", UNKNOWN),
        ("1 / 0", UNKNOWN),
        ("-7 % 4", UNKNOWN),
        ("4294967296 * 4294967296", UNKNOWN),
        ('format("%s-%03d", true, "7")', "true-007"),
        ('format("%d", 1.5)', UNKNOWN),
        ('format("%q", "a")', UNKNOWN),
        ('sort([10, 9, trimspace(" 1 ")])', ["1", "10", "9"]),
        ('can(tonumber("x"))', UNKNOWN),
        ('try(tolist("x"), ["x"])', UNKNOWN),
        ("try([{}.missing], 1)", 1),
        ("[{ a = [1, 2] }, { a = [3, 4] }].*.a[1]", [3, 4]),
        ("[{ a = [1, 2] }, { a = [3, 4] }][*].a[1]", [2, 4]),
        ("<<-END\n    a\n      b\n    END", "a\n  b\n"),
        ("length(merge([for n in range(1000) : { (n) = n }]...))", 1000),
        ("range(1000000000)", UNKNOWN),
        ("local.one[0]", UNKNOWN),
        ("t.edge.nested.none", UNKNOWN),
        ("1 + + 2 3", UNKNOWN),
    ],
)
def test_a_value_is_right_or_unknown(values, expression, expected):
    value = values(expression).argument(OWN, "x")

    assert (UNKNOWN if value.is_unknown else plain(value)) == expected


@pytest.mark.parametrize(
    ("expression", "is_id", "expected"),
    [
        ("t.two.*.id[1]", True, ["t.two[1]"]),
        ("t.edge.vdc", True, ["t.edge", "t.two[1]"]),
        ("t.edge.nested.vdc", True, ["t.edge", "t.two[0]"]),
        ("terraform_data.held.output.id", True, ["terraform_data.held", "t.edge"]),
        ('t.open["b"].id', True, ['t.open["b"]']),
        ('t.star["*"].id', True, ['t.star["*"]']),
        ("try(t.off[0].id, t.two[0].id, t.edge.id)", True, ["t.two[0]"]),
        ("t.edge.ready ? t.two[0].id : t.two[1].id", False, ["t.two[0]", "t.two[1]"]),
        ("t.two[t.edge.number].id", False, ["t.two[0]", "t.two[1]"]),
        ("[for one in data.d.keys.result : one.id]", False, ["t.edge"]),
        ('"n-${length(t.two)}"', False, []),
        ("module.far.id", False, None),
        ("local.missing", False, None),
    ],
)
def test_the_resources_that_a_value_is_made_from(values, expression, is_id, expected):
    value = values(expression).argument(OWN, "x")

    assert resources_in(value, 32) == (expected and list(map(Address.parse, expected)))
    assert value.id_of == (Address.parse(expected[-1]) if is_id else None)


def test_a_partial_plan_proves_the_instances_that_it_lists_and_no_others(values):
    expression = '[t.open["a"].id, length(t.open), try(t.off[0].id, t.edge.id)]'
    listed, length, fallback = values(expression, is_complete=False).argument(OWN, "x").data

    assert (str(listed.id_of), length.is_unknown, fallback.id_of) == ('t.open["a"]', True, None)


def chain(first, step, length):
    lines = (f"l{n + 1} = {step.replace('@', f'local.l{n}')}" for n in range(length))
    return f"locals {{\nl0 = {first}\n" + "\n".join(lines) + "\n}\n", f"local.l{length}"


@pytest.mark.parametrize(
    ("others", "expression"),
    [
        pytest.param(*chain("1", "[@, @]", 40), id="lists that double"),
        pytest.param(*chain('"text"', '"${@}${@}"', 40), id="text that doubles"),
        pytest.param(*chain("[1]", "concat(@, @, @, @, @, @, @, @)", 40), id="concat"),
        pytest.param(*chain("1", "@", 2000), id="a long chain"),
        pytest.param("", "[" * 2000 + "]" * 2000, id="nesting"),
        pytest.param("", "[for a in range(999) : [for b in range(999) : [for c in range(999) : c]]]", id="loops"),
    ],
)
def test_what_is_too_much_to_follow_stops_each_time_and_spares_the_rest(values, others, expression):
    configuration = values(expression, others + 'resource "t" "plain" { x = 1 + 1 }')
    configuration.log.budget.steps = 20_000

    for _ in range(2):
        with pytest.raises(RecursionError):
            configuration.argument(OWN, "x")
    assert configuration.argument(Address.parse("t.plain"), "x").data == 2


def test_a_count_that_is_too_deep_is_never_taken_for_none(values):
    configuration = values("1", f'resource "t" "deep" {{ count = {"(" * 2000}1{")" * 2000} }}')

    for _ in range(2):
        with pytest.raises(RecursionError):
            configuration.instances((), ("resource", "t", "deep"))
    assert configuration.argument(OWN, "x").data == 1


def test_a_module_that_calls_itself_ends(values):
    call = 'module "m" { source = "./" }\noutput "o" { value = module.m.o }'
    configuration = values("module.m.o", call)

    assert configuration.argument(OWN, "x").is_unknown
    assert len(configuration.modules()) == 2


def test_modules_that_multiply_one_another_stop(values):
    call = 'module "m" {\nsource = "./m"\ncount = 1000\n}'
    configuration = values("1", call, files={"m/main.tf": call, "m/m/main.tf": call})

    with pytest.raises(RecursionError):
        configuration.modules()


def test_a_provider_argument_follows_locals_but_not_the_default_of_an_ephemeral_variable(values):
    others = """
variable "token" {
  ephemeral = true
  default   = ""
}
locals { realm = "one" }
provider "p" {
  token = var.token
  realm = local.realm
}"""
    assert values("1", others).provider_arguments("p") == {"realm": "one"}


@pytest.mark.parametrize("text", ["t.n[0]", 'module.a["x.y"].module.b.t.n["$${q} \\"Ж\\""]', "action.t.n"])
def test_an_address_is_written_as_it_was_read(text):
    assert str(Address.parse(text)) == text
