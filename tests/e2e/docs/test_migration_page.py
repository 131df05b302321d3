"""What the migration page tells a user of the Go provider to do has the result that it promises."""

import pytest

from nubes.tools.install.mirror import DEFAULT_ADDRESS
from tests.e2e.conformance.go_state import GoState
from tests.support.configuration import resource
from tests.support.outcome import operations_run


@pytest.fixture
def go(cloud):
    return GoState(cloud.control, DEFAULT_ADDRESS)


def test_an_instance_that_is_tainted_with_all_its_attributes_is_kept_by_untaint(cloud, terraform, go):
    storage = {"display_name": "acme_ltd"}
    uid = go.instance("s3.main", "storage", {"displayName": "acme_ltd"}, storage, status="tainted")
    bucket = {"bucket_name": "photos", "s3_user_uid": uid}
    go.instance("s3bucket.main", "photos", {"bucketName": "photos"}, bucket, suspendable=False, status="tainted")
    go.save(terraform)
    terraform.write(
        resource("s3.main", resource_name="storage", **storage)
        + resource("s3bucket.main", resource_name="photos", **bucket)
    )

    assert "suspend" in terraform.plan(ok=False).error
    terraform.run("untaint", "nubes_s3.main")
    assert terraform.plan().changes["nubes_s3bucket.main"] == "replace"
    terraform.run("untaint", "nubes_s3bucket.main")
    terraform.apply()
    assert cloud.control.requests(writes_only=True) == []


@pytest.mark.parametrize(("applied", "expected"), [(False, ["delete"]), (True, [])])
def test_suspend_on_destroy_false_deletes_only_before_the_first_apply(cloud, terraform, go, applied, expected):
    arguments = {"display_name": "acme_ltd", "suspend_on_destroy": False}
    go.instance("s3.main", "storage", {"displayName": "acme_ltd"}, arguments)
    cloud.control.disable_rules(["suspend_before_delete"])
    go.save(terraform)
    terraform.write(resource("s3.main", resource_name="storage", **arguments))
    if applied:
        terraform.apply(converges=False)

    terraform.destroy()

    assert operations_run(cloud) == expected


def test_a_mask_in_the_state_counts_as_no_password(cloud, terraform, go):
    login = {"login": "admin@example.com"}
    go.instance("pgadmin.main", "admin", login | {"password": "the-real-one"}, login | {"password": "*******"})
    go.save(terraform)
    terraform.write(resource("pgadmin.main", resource_name="admin", password="the-real-one", **login))

    terraform.apply(converges=False)

    assert terraform.resource("nubes_pgadmin.main")["password"] == "the-real-one"
    assert cloud.control.requests(writes_only=True) == []
