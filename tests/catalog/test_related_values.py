"""Keys that point to another parameter or field are checked."""

import pytest

from nubes.catalog.lint.warnings import check_files


@pytest.mark.parametrize(
    ("service", "correction", "severity", "words"),
    [
        (109, "subresource: record, set: {distinct_by: [type]}", "error", 'distinct_by: "type" is not one of'),
        (109, "param: records.recordName, set: {dns_zone: zone}", "warning", 'records.recordName.dns_zone: "zone"'),
        (109, "param: zoneKind, set: {dns_zone: zoneName}", "warning", "Set dns_name: true"),
        (111, "param: recordInput, set: {dns_type: type}", "warning", 'recordInput.dns_type: "type"'),
        (150, "param: workerConfiguration.count, set: {autoscaled_while: groupName}", "warning", "not a boolean"),
        (21, "param: cpuAllocated, set: {autoscaled_while: x}", "warning", "not a boolean field of the same entry"),
    ],
)
def test_a_key_that_points_to_nothing_is_reported(tmp_path, service, correction, severity, words):
    file = tmp_path / "fixes.yaml"
    file.write_text(f"service: {service}\ncorrections:\n- {{{correction}, reason: A test.}}\n")

    (remark,) = check_files([file])

    assert remark.severity == severity
    assert words in remark.text
