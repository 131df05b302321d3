"""A language that the provider does not have is named at validate, before any configuration."""

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.plugin.diagnostics import Diagnostics
from nubes.provider.provider import NubesProvider


@pytest.mark.parametrize(("language", "warnings"), [("en", []), ("de", ["NUBES_LANGUAGE is ignored"])])
def test_an_unknown_language_is_a_warning(monkeypatch, language, warnings):
    monkeypatch.setenv("NUBES_LANGUAGE", language)
    monkeypatch.setenv("LC_ALL", "C")
    provider, diagnostics = NubesProvider(load_catalog([])), Diagnostics()
    provider.validate(dict.fromkeys(provider.schema.attributes), diagnostics)
    assert [each.summary for each in diagnostics] == warnings
    assert not diagnostics.failed
