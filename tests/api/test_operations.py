"""The requests that one operation makes, and what is shown of its job."""

import json
import logging

import httpx
import pytest

from nubes.api.errors import Cause, JobFailedError, RefusedError
from nubes.api.waiting import Job
from tests.api.clients import Platform
from tests.support.standin import shipped_catalog

USER = {"username": "app", "role": "ddl_user", "mtlsAccess": "false"}
S3_CREATE = shipped_catalog().find_service("s3").operation("create").id
S3_MODIFY = shipped_catalog().find_service("s3").operation("modify").id


def test_every_read_of_an_operation_names_its_fields():
    platform = Platform(operation_form="broken", run_reply="responseheader")
    platform.cloud.add_fault("reset", method="POST", path="/instanceOperations", when="after")
    platform.run(platform.postgres(), "create_user", USER)
    (job,) = platform.cloud.jobs()
    reads = [each.query for each in platform.cloud.requests() if each.path == f"/instanceOperations/{job.uid}"]
    assert len(reads) >= 4
    assert all(query.get("fields") for query in reads)
    assert sum("cfsParams" in query["fields"] for query in reads) == 1


def without_offers(_, response):
    if response.content.startswith(b'{"instance":'):
        return httpx.Response(200, json={"instance": response.json()["instance"] | {"availableOperations": None}})
    return response


@pytest.mark.parametrize(
    ("catalog_id", "forms_read"),
    [
        (S3_CREATE, [S3_CREATE]),
        (None, [S3_CREATE]),
        (999_999, [999_999, S3_CREATE]),
        (S3_MODIFY, [S3_MODIFY, S3_CREATE]),
    ],
    ids=["ours", "none", "unknown on this stand", "another operation's on this stand"],
)
def test_a_create_whose_own_form_is_broken_finds_the_plain_one(catalog_id, forms_read):
    platform = Platform(operation_form="broken")
    platform.rewrite_replies(without_offers)
    draft = platform.cloud.seed("s3", "files", status="draft")
    params = shipped_catalog().find_service("s3").operation("create").params
    payload = {param.code: param.default for param in params if param.default} | {"displayName": "Acme"}
    platform.run(draft, "create", payload, catalog_id=catalog_id)
    assert platform.cloud.instance("files").status == "running"
    paths = [request.path for request in platform.cloud.requests() if "/default/" in request.path]
    assert paths == [f"/instanceOperations/default/{each}" for each in forms_read]


def test_the_id_that_the_instance_offers_outranks_our_catalogue():
    platform = Platform(operation_form="broken")
    parent = platform.postgres()
    ours = shipped_catalog().find_service("postgres").operation("create_user").id
    platform.cloud.renumber()
    platform.run(parent, "create_user", USER, catalog_id=ours)
    paths = [request.path for request in platform.cloud.requests() if "/default/" in request.path]
    assert paths == [f"/instanceOperations/default/{ours + 10_000}"]


@pytest.mark.parametrize(
    ("operation", "payload", "checks"), [("suspend", None, 0), ("suspend", {}, 0), ("create_user", USER, 1)]
)
def test_only_an_operation_with_parameters_is_validated(operation, payload, checks):
    platform = Platform()
    platform.run(platform.postgres(), operation, payload)
    assert sum(request.path.endswith("validate-cfs") for request in platform.cloud.requests()) == checks


def kafka_user(platform, operations):
    kafka = platform.cloud.seed("kafka", "bus")
    platform.cloud.add_subresource("bus", "topic", {"nameTopic": "events"})
    params = shipped_catalog().find_service("kafka").operation("create_user").params
    defaults = {param.code: param.default for param in params if param.default}
    return kafka, "create_user", defaults | {"username": "reader", "nameTopic": "events", "operations": operations}


@pytest.mark.parametrize(
    ("accepted", "posted"),
    [
        ("either", ["Create,Read"]),
        ("json", ["Create,Read", '["Create","Read"]']),
        ("json", ["Read", '["Read"]']),
        ("comma", ['["Create","Read"]', "Create,Read"]),
    ],
)
def test_an_array_that_is_refused_is_sent_in_its_other_form(accepted, posted):
    platform = Platform(array_form=accepted)
    platform.run(*kafka_user(platform, posted[0]))
    values = [json.loads(request.body).get("paramValue", "") for request in platform.cloud.requests(writes_only=True)]
    assert [value for value in values if "Read" in value] == posted
    assert platform.cloud.jobs()[0].texts["operations"] == posted[-1]


def test_an_array_that_is_refused_in_both_forms_shows_the_first_refusal():
    platform = Platform()
    platform.cloud.add_fault("status", status=400, body="Read", text="the first")
    platform.cloud.add_fault("status", status=400, body="[", text="the second")
    with pytest.raises(RefusedError, match="the first"):
        platform.run(*kafka_user(platform, "Read"))
    assert not platform.cloud.jobs()


def failure_that_quotes_a_secret(platform, caplog):
    caplog.set_level(logging.INFO, "nubes")
    cache = platform.cloud.seed("redis", "cache", vault={"adminPass": "vault-password"})
    platform.cloud.next_job("fail", "the login vault-password already exists")
    with pytest.raises(JobFailedError) as caught:
        platform.run(cache, "suspend", job=Job(log_level="debug"))
    assert "vault-password" not in f"{caught.value} {caught.value.error_log} {caplog.text}"
    assert caught.value.cause is Cause.ALREADY_EXISTS
    return str(caught.value)


def test_a_jobs_log_is_shown_without_the_secrets_of_the_vault(caplog):
    assert "the login ******* already exists" in failure_that_quotes_a_secret(Platform(), caplog)
    assert "the login ******* already exists" in caplog.text


@pytest.mark.parametrize("status", [403, 404, 500])
@pytest.mark.parametrize("where", [{"path": "/instances/*/vault/*"}, {"path": "/instances/*", "nth": 2}], ids=str)
def test_a_jobs_log_is_withheld_when_the_vault_cannot_be_read(caplog, where, status):
    platform = Platform()
    platform.cloud.add_fault("status", status=status, times=None, **where)
    message = failure_that_quotes_a_secret(platform, caplog)
    assert "the login" not in message + caplog.text
    assert "Read it in the personal cabinet" in message
    assert f"operation_uid: {platform.cloud.jobs()[0].uid}" in message
    assert "failed_stage: Apply" in message
