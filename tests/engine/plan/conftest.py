import pytest

from nubes.catalog.catalog import load_catalog


@pytest.fixture(scope="session")
def resource_types():
    """The shipped types, by their name without `nubes_`."""
    return {
        name.removeprefix("nubes_"): resource_type for name, resource_type in load_catalog([]).resource_types.items()
    }
