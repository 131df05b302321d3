"""The one reader of users' YAML."""

import pytest

from nubes.common.files import FileError, LimitError
from nubes.common.limits import RULE_FILE
from nubes.common.yaml_files import parse_yaml

SAMPLE = """\
format: 1
rules:
  - id: small  # a comment
    resources: [one, "two"]
    require:
      - {attribute: cpu, max: 4}
    like: 'a*'
"""


def parse(text, **options):
    return parse_yaml(text if isinstance(text, bytes) else text.encode(), "my.yaml", RULE_FILE, **options)


def nested_aliases(shape):
    levels = [f"a{n}: &a{n} " + shape.format(", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 10)]
    return "\n".join(["a0: &a0 {k: v}", *levels])


@pytest.mark.timeout(30)
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nested_aliases("[{}]"), ":7: its aliases expand to more than 500,000 values, the limit for a rule file"),
        (nested_aliases("{{<<: [{}]}}"), ":7: its aliases expand to more than 500,000 values"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 50}]", ":2: its aliases expand to more than 4 MiB of text"),
        ("a: &a\n  b: *a", r":2: the alias \*a is inside the value that it names"),
        ("[" * 1_000_000, ":1: it is nested more than 64 levels deep"),
        ("- " * 65 + "x", ":1: it is nested more than 64 levels deep"),
        ("\n".join(["- &a0 x", *(f"- &a{n + 1} [*a{n}]" for n in range(99))]), ":65: it is nested more than 64"),
    ],
    ids=["lists", "merges", "long-text", "loop", "brackets", "dashes", "deep-aliases"],
)
def test_what_would_grow_past_a_limit_is_refused(text, message):
    with pytest.raises(LimitError, match=f"^my.yaml{message}"):
        parse(text)


def test_ordinary_aliases_and_the_greatest_depth_are_read():
    assert parse("a: &a {x: 1}\nb: {<<: *a, y: 2}\nc: [*a]").data == {
        "a": {"x": "1"},
        "b": {"x": "1", "y": "2"},
        "c": [{"x": "1"}],
    }
    assert str(parse("- " * 64 + "x").data) == "[" * 64 + "'x'" + "]" * 64


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("blank", "words"), [("\t", "a tab"), ("\u00a0", "a no-break space"), ("\u202f", "a no-break")]
)
def test_an_odd_blank_in_place_of_any_space_reads_the_same_or_is_named_with_its_line(blank, words, encoding):
    for at in (at for at, character in enumerate(SAMPLE) if character in " \n"):
        text = SAMPLE[:at] + blank + SAMPLE[at:].removeprefix(" ")
        line = SAMPLE.count("\n", 0, at) + 1
        try:
            data = parse(text.replace("\n", "\r\n").encode(encoding)).data
        except FileError as error:
            said = str(error).replace("this is not valid YAML: ", "")
            assert said.startswith(f"my.yaml:{line}: there is {words}"), text
        else:
            assert data == parse(SAMPLE).data, text


@pytest.mark.parametrize("text", ['a: "b\u00a0"', '"a\u00a0b": c', "a: b\tc", "a: b\u200b", "about: [{a\u00a0b: c}]"])
def test_an_odd_blank_that_the_parser_takes_is_refused_too(text):
    with pytest.raises(FileError, match=r"^my\.yaml:1: there is a .* part of a key or a value"):
        parse(text, free_text=["about"])


def test_an_odd_blank_that_is_meant_is_kept():
    text = 'about: 5\u00a0GB\nnotes: [{x: a\tb}]\nq: "5\u00a0GB"\nescape: "\\u00a0"\nscript: |\n  a\n  \tb\n# \u00a0\t'
    assert parse(text, free_text=["about", "notes"]).data == {
        "about": "5\u00a0GB",
        "notes": [{"x": "a\tb"}],
        "q": "5\u00a0GB",
        "escape": "\u00a0",
        "script": "a\n\tb\n",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: \x1b[0m", ":2: there is the control character U\\+001B"),
        ("a: Кэш".encode("cp1251"), ": this is not UTF-8 text"),
        ("```yaml\na: 1\n```", ":1: this is not valid YAML. Take out the ``` lines"),
        ('a: "x,\u00a0y"\na: 2', ":2: this is not valid YAML: the key a occurs twice"),
        ("a: *b", ":1: this is not valid YAML: found undefined alias"),
        ("a: !!int [1]", ":1: this is not valid YAML"),
        ("a: !!map b", ":1: this is not valid YAML"),
        ("{{ a }}: b", ":1: this is not valid YAML"),
    ],
)
def test_other_mistakes_are_named(text, message):
    with pytest.raises(FileError, match=f"^my.yaml{message}"):
        parse(text)


def test_scalars_stay_as_typed_and_booleans_are_a_choice():
    text = "[25.10, off, TRUE, 'true']"
    assert parse(text).data == ["25.10", "off", "true", "true"]
    assert parse(text, booleans=True).data == ["25.10", "off", True, "true"]


def test_a_place_is_the_line_of_the_key_or_of_what_is_around_it():
    assert parse(SAMPLE).place(("rules", 0, "require", 0, "max")) == "my.yaml:6"
    assert parse(SAMPLE).place(("rules", 0, "absent")) == "my.yaml:3"
    assert parse(SAMPLE).place(("format", "deeper")) == "my.yaml:1"
