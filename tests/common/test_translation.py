"""Which language is chosen, and that every text has a translation that can be rendered."""

import pytest
from babel.messages.catalog import Catalog

from nubes.common.messages import decimal, in_english, number, tr, trn
from nubes.common.translation import LANGUAGES, in_language, language, translated, translated_plural, unknown_language
from scripts import translations


@pytest.mark.parametrize(
    ("environ", "expected"),
    [
        ({}, "en"),
        ({"LANG": "ru_RU.UTF-8"}, "ru"),
        ({"LANG": "ru_UA.KOI8-U"}, "ru"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "ru_RU.UTF-8", "LC_MESSAGES": "en_US.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "en_US.UTF-8", "LC_ALL": "ru_RU"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": ""}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "kk:ru:en"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LANGUAGE": "en_GB:ru"}, "en"),
        ({"LANG": "C.UTF-8", "LANGUAGE": "ru"}, "en"),
        ({"LANG": "ru_RU.UTF-8", "NUBES_LANGUAGE": "en"}, "en"),
        ({"LC_ALL": "C", "NUBES_LANGUAGE": "ru"}, "ru"),
        ({"NUBES_LANGUAGE": " RU\r"}, "ru"),
        ({"NUBES_LANGUAGE": "ru-RU"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "NUBES_LANGUAGE": ""}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "NUBES_LANGUAGE": "de"}, "ru"),
    ],
)
def test_the_variable_chooses_and_then_the_locale(environ, expected):
    assert language(environ) == expected


@pytest.mark.parametrize(("value", "expected"), [("", False), ("ru_RU", False), ("EN", False), ("russian", True)])
def test_a_language_that_we_lack_is_noticed(value, expected):
    assert unknown_language({"NUBES_LANGUAGE": value}) is expected


def test_a_forced_language_holds_only_inside_its_block():
    russian = {"NUBES_LANGUAGE": "ru"}
    with in_language("en"):
        assert language(russian) == "en"
    assert language(russian) == "ru"


@pytest.mark.parametrize("name", LANGUAGES[1:])
def test_every_text_is_translated_with_its_arguments(name):
    found = list(translations.problems(translations.source_texts(), translations.read(name)))
    assert found == [], "run `make translations`, and translate what it lists"


@pytest.mark.parametrize("name", LANGUAGES[1:])
def test_the_compiled_file_is_up_to_date(name):
    written = {text.id: text.string for text in translations.read(name) if text.id}
    with in_language(name):
        compiled = {
            key: translated(key) if isinstance(key, str) else tuple(translated_plural(*key, n) for n in (1, 2, 5))
            for key in written
        }
    assert compiled == written, "run `make translations`"


JOBS = ("One job.", "{count} jobs.")
FORMS = ("{count} задача.", "{count} задачи.", "{count} задач.")


def catalogue_of(texts, **options):
    catalogue = Catalog(locale="ru")
    for text, translation in texts.items():
        catalogue.add(text, translation, **options)
    return catalogue


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("No {name}.", {"No {name}.": "Нет {name}."}, []),
        ("No {name}.", {}, ["not translated"]),
        ("No {name}.", {"No {name}.": ""}, ["not translated"]),
        ("No {name}.", {"No {name}.": "Нет."}, ["other arguments"]),
        ("No {name}.", {"No {name}.": "Нет {имя}."}, ["other arguments"]),
        ("No {name}.", {"No {name}.": "Нет {name} и {count}."}, ["other arguments"]),
        ("No {name}.", {"No {name}.": "Нет {name:d}."}, ["other arguments"]),
        ("No {name}.", {"No {name}.": "Нет {name."}, ["a stray brace"]),
        ("No {name}.", {"No {name}.": "Нет {name}.", "Old.": "Старое."}, ["not in the source"]),
        (JOBS, {JOBS: FORMS}, []),
        (JOBS, {JOBS: FORMS[:2]}, ["not translated"]),
        (JOBS, {JOBS: (*FORMS[:2], "")}, ["not translated"]),
        (JOBS, {JOBS: ("Одна задача.", *FORMS[1:])}, ["other arguments"]),
        (JOBS, {("One job.", "{count} tasks."): FORMS}, ["not translated"]),
    ],
)
def test_each_kind_of_bad_translation_is_found(text, written, expected):
    found = translations.problems(catalogue_of({text: None}), catalogue_of(written))
    assert [problem.partition(":")[0] for problem in found] == expected


def test_a_fuzzy_translation_does_not_count():
    written = catalogue_of({"No.": "Нет."}, flags=["fuzzy"])
    assert list(translations.problems(catalogue_of({"No.": None}), written)) == ["not translated: 'No.'"]


def test_russian_plurals():
    with in_language("ru"):
        shown = [str(trn("{count} error", "{count} errors", count)) for count in (0, 1, 2, 5, 11, 21, 22, 112)]
    assert shown == [
        "0 ошибок",
        "1 ошибка",
        "2 ошибки",
        "5 ошибок",
        "11 ошибок",
        "21 ошибка",
        "22 ошибки",
        "112 ошибок",
    ]


@pytest.mark.parametrize(("name", "expected"), [("en", ["999", "1,005,000"]), ("ru", ["999", "1 005 000"])])
def test_thousands_are_set_apart_as_the_language_does_it(name, expected):
    with in_language(name):
        assert [str(number(value)) for value in (999, 1_005_000)] == expected


@pytest.mark.parametrize(("name", "expected"), [("en", ["+0.5", "20"]), ("ru", ["+0,5", "20"])])
def test_a_fraction_has_the_decimal_sign_of_the_language(name, expected):
    with in_language(name):
        assert [str(decimal(digits)) for digits in ("+0.5", "20")] == expected


def test_a_text_for_the_log_is_english_with_its_arguments():
    text = tr("{attribute} matches no instance", attribute=tr("the import id"))
    with in_language("ru"):
        assert (in_english(text), str(text)) == ("the import id matches no instance", "id импорта: инстанс не найден")
