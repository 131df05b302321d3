import pytest

from nubes.common.errors import SettingsError
from nubes.common.settings import Setting, Settings
from nubes.provider.arguments import PROVIDER_SCHEMA

NAMES = {name for name, row in vars(Settings).items() if isinstance(row, Setting)}


def test_the_table_has_each_provider_argument_and_its_defaults_pass_their_checks():
    variables_only = {"catalog_path", "ai_base_url", "ai_model", "ai_api_key", "ai_timeout"}
    assert NAMES - variables_only == set(PROVIDER_SCHEMA.attributes)
    Settings(environ={}).check(*NAMES)


def test_a_resource_beats_the_block_which_beats_the_variable_which_beats_the_default():
    environ = {"NUBES_OPERATION_TIMEOUT": "2m"}
    block = Settings({"operation_timeout": "3m"}, environ)
    assert Settings({}, {}).operation_timeout == 3600
    assert Settings({"operation_timeout": ""}, environ).operation_timeout == 120
    assert block.overridden({"operation_timeout": None}).operation_timeout == 180
    assert block.overridden({"operation_timeout": "4m"}).operation_timeout == 240


def test_a_list_comes_from_the_block_or_comma_separated_from_the_variable():
    environ = {"NUBES_IGNORE_FINDINGS": "a, b,"}
    assert Settings({}, environ).ignore_findings == ["a", "b"]
    assert Settings({"ignore_findings": [" c", None]}, environ).ignore_findings == ["c"]
    assert Settings({"ignore_findings": []}, environ).ignore_findings == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("insecure", "yes", "true or false"),
        ("preflight", "loud", "not one of warn, strict, off"),
        ("ai_timeout", "5", "not a positive duration"),
        ("ai_base_url", "localhost", "must start with http"),
        ("referer", "a b", "no spaces"),
    ],
)
def test_a_bad_value_is_named_and_stops_only_what_reads_it(name, text, cause):
    settings = Settings({}, {f"NUBES_{name.upper()}": text})
    settings.check(*NAMES - {name})
    with pytest.raises(SettingsError, match=cause) as caught:
        settings.check(name)
    assert caught.value.summary == f"{name} is not usable"
