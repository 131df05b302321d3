import pytest

from nubes.catalog.catalog import load_catalog


@pytest.fixture(scope="session")
def kinds():
    """The shipped types, by their name without `nubes_`."""
    return {name.removeprefix("nubes_"): kind for name, kind in load_catalog([]).resource_types.items()}
