from decimal import Decimal
from pathlib import Path

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.common.messages import MessageError
from nubes.tools.advise.prices import read_prices

HEAD = "format: 1\ncurrency: RUB\n"
EXAMPLE = Path(__file__).parents[3] / "examples/prices/made-up.yaml"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "p.yaml").write_bytes(text.encode(encoding))
        return read_prices(tmp_path / "p.yaml", load_catalog())

    return read


@pytest.mark.parametrize("written", ["1200.5", "1200.50", "'1200.5'", "1200,50", "1 200,5", "1\u00a0200.50"])
def test_a_price_as_people_write_it(read, written):
    assert read(f"{HEAD}prices:\n  vm_cpu: {written}\n").general == {"vm_cpu": Decimal("1200.5")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(read, encoding):
    text = EXAMPLE.read_text()
    assert read(text.replace("\n", "\r\n"), encoding) == read(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((f"{HEAD}prices:\n  vm_cpu: {bad}", "p.yaml:4: prices.vm_cpu: ") for bad in ("1,200", "-1", "1e9", ".nan")),
        (f"{HEAD}prices:\n  vm_cpu: 5 RUB", '"5 RUB" is not a price'),
        (f"{HEAD}prices:\n  vm_cpu:", "it is empty"),
        (f"{HEAD}prices:\n  cpu: 1", "prices.cpu: there is no such key"),
        (f"{HEAD}price: {{}}", "Did you mean prices?"),
        (f"{HEAD}resources:\n  nubes_postgre: {{instance: 1}}", "The nearest is nubes_postgres."),
        (f"{HEAD}resources:\n  nubes_postgres: 5", "must be a mapping"),
        ("format: 2\nrates: []", "reads format 1, not 2"),
        ("format: 1\n", "currency: it is missing"),
        ("", "no price file"),
        pytest.param("#" * (2**20 + 1), "the limit for a price file", id="large"),
    ],
)
def test_a_mistake_is_named(read, text, words):
    with pytest.raises(MessageError) as raised:
        read(text)
    assert words in str(raised.value)
