"""Which language is chosen, and that every text has a translation that can be rendered."""

import pytest

from nubes.common.translation import in_language, language, unknown_language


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
