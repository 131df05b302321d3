"""What is said of a file that is not a plan."""

import pytest

from nubes.advisor.plan_file.document import PlanError, decode_plan


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \r\n", "it is empty"),
        (b"\xff\xfe", "not one JSON document"),
        (b"\x80\x81junk", "not one JSON document"),
        (b"Terraform will perform the following actions:", "not one JSON document"),
        (b'{"format_version": "1.2", "resource_changes": [', "not one JSON document"),
        (b"[" * 100_000, "more than 256 levels"),
        (b'{"@level":"info"}\n{"@level":"info"}\n', "the log that `terraform plan -json` prints"),
        ('{"@level":"info"}\n{"@level":"info"}\n'.encode("utf-16"), "the log"),
        (b"[1]", "JSON, but not a plan"),
        (b'{"format_version": "1.0", "values": {}}', "a state"),
        (b'{"version": 4, "lineage": "x"}', "a state"),
        (b'{"format_version": "2.0", "planned_values": {}}', "only 1.x is known"),
        (b'{"format_version": "1.2", "resource_changes": [{"address": 1}]}', r"damaged plan.*resource_changes\[0\]"),
        (b"PK\x03\x04\x14\x00", "a saved plan"),
        (b'{"format_version": "1.2", "planned_values": ' + b"[" * 300 + b"]" * 300 + b"}", "more than 256 levels"),
    ],
    ids=range(15),
)
def test_junk_is_named_with_its_cause(content, cause):
    with pytest.raises(PlanError, match=f"^my.json .*{cause}"):
        decode_plan(content, "my.json")
