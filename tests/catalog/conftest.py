import pytest

from nubes.catalog.catalog import Catalog, load_catalog
from nubes.catalog.loading.loader import read_sources
from nubes.catalog.loading.paths import shipped_files


@pytest.fixture(scope="session")
def catalog():
    return load_catalog([])


@pytest.fixture(scope="session")
def uncorrected():
    return Catalog(service for _, service in read_sources(shipped_files()).services.values())
