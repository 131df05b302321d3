"""Each Russian page keeps step with its English original, and quotes the messages that a Russian user really sees."""

import ast
import re
from functools import cache

import pytest
from babel.messages.pofile import read_po

from tests.e2e.docs.test_error_index import PACKAGES, ROOT, is_listed, summary_of
from tests.e2e.docs.test_manual import prose

DOCS = ROOT / "docs"
PAGES = sorted((DOCS / "ru").glob("*.md"))
INDEX = DOCS / "ru/errors.md"
# Terraform and the launcher print these, always in English.
NOT_OURS = {"could not connect to terraform.local", "has been moved or removed", "doesn't match any of the checksums"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text(page):
    return page.read_text(encoding="utf-8")


def original(page):
    (found,) = [twin for folder in ("guides", "reference") if (twin := DOCS / folder / page.name).exists()]
    return found


def outline(page):
    """For each heading: its level, its table rows and its list items."""
    _, *parts = re.split(r"^(#+) .*", prose(page), flags=re.MULTILINE)
    return [
        (level, len(re.findall(r"^\|", body, re.MULTILINE)), len(re.findall(r"^(?:-|\d+\.) ", body, re.MULTILINE)))
        for level, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def code(page):
    """The code blocks without their comments. A `text` block is a message, which is translated."""
    blocks = re.findall(r"```(\w*)\n(.*?)```", text(page), re.DOTALL)
    return [(kind, "" if kind == "text" else re.sub(r"(?m)(^| +)# .*", "", block)) for kind, block in blocks]


def links(page):
    """The files that a page links."""
    paths = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose(page))
    return {(page.parent / path).resolve() for path in paths}


def quoted(page):
    """For each row of an index, the messages in its first cell."""
    rows = (re.findall(r"`(.*?)`", cell) for cell in re.findall(r"^\| (.*?) \|", text(page), re.MULTILINE))
    return [row for row in rows if row]


@cache
def translations():
    """Each English text with its Russian one, with `…` for each argument."""
    with (ROOT / "src/nubes/locale/ru/LC_MESSAGES/nubes.po").open("rb") as file:
        pairs = [(m.id[0], m.string[0]) if m.pluralizable else (m.id, m.string) for m in read_po(file) if m.id]
    return [tuple(re.sub(r"\{\w+\}", "…", template) for template in pair) for pair in pairs]


@cache
def pattern(entry):
    """An argument that the entry fills in, such as `api_token` or `…_wo`, is `…` in the message."""
    general = re.sub(r"\bapi_token\b|…_wo(?:_version)?", "…", entry)
    return re.compile(re.escape(general).replace("…", ".+"), re.IGNORECASE)


def quotes(entry, message):
    return pattern(entry).search(message) is not None


def test_the_pages_for_a_start_are_translated():
    assert {page.stem for page in PAGES} >= {"getting-started", "migration", "destroy", "lifecycle", "errors"}


@each_page
def test_a_page_says_who_translated_it_and_the_twins_link_each_other(page):
    assert "перевела языковая модель" in text(page).splitlines()[2]
    assert original(page) in links(page)
    assert page in links(original(page))


@each_page
def test_a_page_has_the_headings_rows_and_items_of_its_original(page):
    assert outline(page) == outline(original(page))


@each_page
def test_a_page_has_the_code_of_its_original(page):
    def inline(page):
        messages = {entry for row in quoted(page) for entry in row} if page.name == INDEX.name else set()
        return set(re.findall(r"`([^`\n]+)`", prose(page))) - messages

    assert code(page) == code(original(page))
    assert inline(page) == inline(original(page))


@each_page
def test_a_page_has_the_links_of_its_original_in_russian_where_it_can(page):
    twins = {original(other): other for other in PAGES}
    expected = {twins.get(target, target) for target in links(original(page))}
    assert links(page) - {original(page)} == expected - {page}


def test_each_error_has_an_entry_in_russian():
    files = [file for package in PACKAGES for file in (ROOT / "src/nubes" / package).rglob("*.py")]
    summaries = {summary_of(node) for file in files for node in ast.walk(ast.parse(text(file)))} - {None}
    entries = [entry for row in quoted(INDEX) for entry in row]

    assert summaries
    assert summaries <= {english for english, _ in translations()}
    assert [said for english, said in translations() if english in summaries and not is_listed(said, entries)] == []


def test_each_row_of_the_index_quotes_the_translations_of_its_original():
    wrong = []
    for english_row, russian_row in zip(quoted(original(INDEX)), quoted(INDEX), strict=True):
        if NOT_OURS.issuperset(english_row):
            assert russian_row == english_row
            continue
        said = {entry: [ru for en, ru in translations() if quotes(entry, en)] for entry in english_row}
        real = {(en, ru) for en in english_row for ru in russian_row if any(quotes(ru, one) for one in said[en])}
        wrong += sorted({*english_row, *russian_row} - {entry for pair in real for entry in pair})
    assert wrong == []


def test_the_errors_and_warnings_that_the_guides_quote_are_real():
    found = [words for page in PAGES for words in re.findall(r"(?:Ошибка|Предупреждение) «(.*?)»", text(page))]

    assert found
    assert [words for words in found if not any(words in russian for _, russian in translations())] == []
