"""An address reads the same however it is spelled."""

import pytest

from nubes.hcl.addresses import address_text, parse_address


@pytest.mark.parametrize(
    ("written", "steps"),
    [
        ("nubes_s3.main", [("nubes_s3", None), ("main", None)]),
        ('module.a["x.y"].nubes_s3.main[2]', [("module", None), ("a", "x.y"), ("nubes_s3", None), ("main", 2)]),
        ("module.a.0.nubes_s3.main.12", [("module", None), ("a", 0), ("nubes_s3", None), ("main", 12)]),
        (' nubes_s3 . main [ "1" ]', [("nubes_s3", None), ("main", "1")]),
        ('nubes_s3.main["$${x} \\U0001F600"]', [("nubes_s3", None), ("main", "${x} \U0001f600")]),
        ("nubes_s3.main[each.key]", [("nubes_s3", None), ("main", None)]),
        ("lower(var.name)", []),
    ],
)
def test_a_written_address_is_taken_apart(written, steps):
    assert list(parse_address(written)) == steps
    assert list(parse_address(address_text(parse_address(written)))) == steps
