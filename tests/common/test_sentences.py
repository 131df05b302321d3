"""Every sentence in the source is written so that gettext can extract it, and so that it can be rendered."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import nubes

SOURCE = Path(nubes.__file__).parent
TEMPLATE_COUNTS = {"tr": 1, "trn": 2}
# Two words in a row, or one beside a value. Names, values and `key: value` lines have neither.
PROSE = re.compile(r"(?<!\S)[A-Za-z]{2,},? (?:[A-Za-z]+|\{\})[.,:]?(?!\S)|\{\} [A-Za-z]{2,}\.?(?!\S)")


@pytest.fixture(scope="module")
def trees():
    return {path.relative_to(SOURCE): ast.parse(path.read_bytes()) for path in sorted(SOURCE.rglob("*.py"))}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def calls_of(tree, names):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and name_of(node.func) in names]


def is_literal(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def templates_of(call):
    return call.args[: TEMPLATE_COUNTS[name_of(call.func)]]


def placeholders_of(template):
    return {name for _, name, _, _ in Formatter().parse(template.value) if name is not None}


def computed_templates(tree):
    """The calls of `tr` and `trn` whose template is not a literal."""
    return [call for call in calls_of(tree, TEMPLATE_COUNTS) if not all(map(is_literal, templates_of(call)))]


def mismatched_templates(tree):
    """The calls of `tr` and `trn` whose placeholders differ from their arguments."""
    found = []
    for call in calls_of(tree, TEMPLATE_COUNTS):
        placeholders = {name for each in templates_of(call) if is_literal(each) for name in placeholders_of(each)}
        if name_of(call.func) == "trn":
            placeholders.discard("count")
        if placeholders != {keyword.arg for keyword in call.keywords}:
            found.append(call)
    return found


def error_classes(trees):
    """MessageError and all the classes that derive from it."""
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    found, newest = [], {"MessageError"}
    while newest:
        derived = [node for node in classes if newest & set(map(name_of, node.bases)) and node not in found]
        found += derived
        newest = {node.name for node in derived}
    return found


def strings_in(node):
    """The literals and f-strings that an argument passes on as they are, with `{}` for each value."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(part.value if is_literal(part) else "{}" for part in parts)]
        case ast.List(members) | ast.Tuple(members) | ast.BoolOp(_, members):
            return [text for member in members for text in strings_in(member)]
        case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
            return strings_in(one) + strings_in(other)
        case ast.Starred(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner):
            return strings_in(inner)
    return []


def bare_prose(tree, errors):
    """The calls that make a message of prose which is not inside `tr`. Facts are not translated."""
    calls = calls_of(tree, {"Message", "MessageError", "bullets", "extended", *(error.name for error in errors)})
    calls += [call for node in ast.walk(tree) if node in errors for call in calls_of(node, {"__init__"})]
    found = []
    for call in calls:
        arguments = [*call.args, *(each.value for each in call.keywords if each.arg not in ("facts", "subject"))]
        if any(PROSE.search(text) for argument in arguments for text in strings_in(argument)):
            found.append(call)
    return found


def places(trees, check):
    return [f"{path}:{call.lineno}" for path, tree in trees.items() for call in check(tree)]


def test_every_template_is_a_literal(trees):
    assert places(trees, computed_templates) == []


def test_every_template_names_exactly_its_arguments(trees):
    assert places(trees, mismatched_templates) == []


def test_no_prose_goes_into_a_message_unmarked(trees):
    errors = error_classes(trees.values())
    assert {"RefusedError", "ProviderError"} <= {error.name for error in errors}
    assert places(trees, lambda tree: bare_prose(tree, errors)) == []


@pytest.mark.parametrize("code", ["tr(text)", 'tr(f"No {name}.")', 'tr("No " + name)', 'trn("One.", many, 2)'])
def test_a_computed_template_is_found(code):
    assert computed_templates(ast.parse(code))


@pytest.mark.parametrize(
    "code",
    ['tr("No {name}.")', 'tr("No.", name=1)', 'tr("No {}.")', 'tr("{count}")', 'trn("One.", "{number} more.", 2)'],
)
def test_a_placeholder_or_an_argument_without_its_partner_is_found(code):
    assert mismatched_templates(ast.parse(code))


@pytest.mark.parametrize(
    "code",
    [
        'Message("it is gone")',
        'Message(tr("gone"), f"{name} failed.")',
        'Message(tr("gone"), remedies=["Plan again."])',
        'bullets(f"Remove {name}." for name in names)',
        'Late("it is gone" if gone else None)',
        'class Own(Late):\n def __init__(self): super().__init__("it is gone")',
    ],
)
def test_bare_prose_is_found(code):
    tree = ast.parse(f"class Late(Early): ...\nclass Early(MessageError): ...\n{code}")
    assert bare_prose(tree, error_classes([tree]))


def test_marked_sentences_names_and_facts_pass():
    tree = ast.parse(
        'Message(tr("{name} is gone", name=name), trn("One job.", "{count} jobs.", 2), f"{key}: {value}", "api_token",'
        ' facts={"status": "not created"})'
    )
    assert computed_templates(tree) + mismatched_templates(tree) + bare_prose(tree, []) == []
