"""The token selects the account."""

import base64
import json

from tests.emulator.conftest import Api


def names(client):
    return [row["displayName"] for row in client.get("/instances").json()["results"]]


def subject(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["sub"]


def test_a_teammate_works_in_the_same_account(cloud, http):
    uid = cloud.control.seed("redis", "cache")
    token = cloud.control.add_token("teammate", same_account=True)
    with Api(token, cloud.url) as teammate:
        assert teammate.run(uid, "suspend")["isSuccessful"]
    assert http.read(uid)["explainedStatus"] == "suspended"
    assert (subject(cloud.token), subject(token)) == ("emulator", "teammate")


def test_another_account_sees_only_what_it_made(cloud, http):
    ours = cloud.control.seed("dummy", "box")
    our_operation = http.open(ours, "suspend")
    token = http.post(f"{cloud.control_url}/add_token", json={"subject": "other", "same_account": False}).json()
    with Api(token["result"], cloud.url) as other:
        assert names(other) == []
        assert other.get(f"/instances/{ours}").status_code == 404
        assert other.post(f"/instanceOperations/{our_operation}/run").status_code == 404
        assert other.post("/instanceOperations", json={"instanceUid": ours, "operation": "delete"}).status_code == 404
        theirs = other.draft(1, "box")
        other.draft(1, "second")
        assert names(other) == ["box", "second"]
    assert names(http) == ["box"]
    assert http.get(f"/instances/{theirs}").status_code == 404
    assert [each.uid for each in cloud.control.instances()] == [ours]


def test_another_account_follows_the_clock_and_the_settings(cloud):
    with Api(cloud.control.add_token("other", same_account=False), cloud.url) as other:
        cloud.control.configure(job_seconds=3600)
        operation = other.run(other.draft(1, "box"), "create")
        assert operation["dtFinish"] is None
        cloud.control.advance(3601)
        assert other.poll(operation["instanceOperationUid"])["dtFinish"]


def test_an_added_token_outlives_the_replacement_of_the_main_one(cloud, http):
    with Api(cloud.control.add_token("teammate", same_account=True), cloud.url) as teammate:
        cloud.control.replace_token()
        assert [client.get("/instances").status_code for client in (http, teammate)] == [401, 200]
