"""The state_* maps have the Go provider's form, and no secret."""

import json

import pytest

from nubes.api.models import Instance, Status
from nubes.common.sentinels import MASK
from nubes.engine.plan.outputs import outputs_of, password_in, status_of
from tests.e2e.conformance.rules import CATALOG

MAPS = ("state_params", "state_params_flat", "state_out", "state_out_flat")
SECRET = "hunter-22"


def outputs(service="postgres", secrets=None, **state):
    return outputs_of(CATALOG.find_service(service), Instance(instance_uid="1", state=state), secrets or {})


def test_the_form_of_the_maps():
    values = {"text": " a\n", "none": None, "whole": 2.0, "flag": True, "empty": {}, "json": '{"a": 1}'}
    values |= {"deep": {"z": [{"size": 1.5}, []], "a": "Привет"}}
    scalars = {"text": "a", "none": "", "whole": "2", "flag": "true", "json": '{"a": 1}'}

    found = outputs(params=values, out=values)

    assert found["state_params"] == scalars | {"empty": "{}", "deep": '{"a":"Привет","z":[{"size":1.5},[]]}'}
    assert found["state_params_flat"] == scalars | {"deep.z[0].size": "1.5", "deep.a": "Привет"}
    assert (found["state_out"], found["state_out_flat"]) == (found["state_params"], found["state_params_flat"])
    assert found["state_out_secrets"] == {}


def test_an_instance_with_no_state():
    found = outputs_of(None, Instance(instance_uid="1"), {})
    assert [found[name] for name in (*MAPS, "vault_secrets")] == [{}] * 5
    assert (found["vault_url"], found["vault_user_path"], found["vault_fields"]) == (None, None, [])


def test_a_host_that_lacks_its_realm_gets_it_in_the_flat_map_alone():
    found = outputs(params={"resourceRealm": "k8s-4"}, out={"internalConnect": {"master": "pg.svc."}})
    assert found["state_out_flat"] == {"internalConnect.master": "pg.svc.k8s-4"}
    assert found["state_out"] == {"internalConnect": '{"master":"pg.svc."}'}


@pytest.mark.parametrize(
    ("service", "state"),
    [
        ("pgadmin", {"params": {"PASSWORD": SECRET}}),
        ("nodejs", {"params": {"jsonEnv": {"HARMLESS": SECRET}}}),
        ("nodejs", {"params": {"jsonEnv": json.dumps({"HARMLESS": SECRET})}}),
        ("vc_vm_v3", {"params": {"cloudInit": f"runcmd: [{SECRET}]"}}),
        ("dummy", {"params": {"mapFixed": json.dumps({"param1": SECRET, "param3": 1})}}),
        ("dummy", {"params": {"arrayMapFixedExample": [{"param1": SECRET}]}}),
        ("clickhouse", {"params": {"clickhouseFilesConfiguration": [{"xmlConfig": SECRET}]}}),
        ("flask", {"params": {"appConfiguration": {"gitPath": f"https://ci:{SECRET}@git.example.com/app.git"}}}),
        ("postgres", {"out": {"adminPass": SECRET, "copy": f"pwd={SECRET}"}, "params": {"note": SECRET}}),
        ("postgres", {"out": {"users": [{"username": "app", "password": SECRET}]}}),
        ("postgres", {"out": {"credentials": {"harmless": SECRET}}}),
        ("postgres", {"out": {"users": json.dumps({"app": {"password": SECRET}})}}),
        (
            "postgres",
            {"out": {"dsn": f"pwd={SECRET}"}, "secrets": {"users": json.dumps({"app": {"password": SECRET}})}},
        ),
        ("redis", {"out": {"dsn": f"pwd={SECRET}"}, "secrets": {"adminPass": SECRET}}),
        ("k8s_openbao", {"out": {"secrets": {"app/a": {"secretData": {"harmless": SECRET}}}}}),
        ("vc_vm_v3", {"out": {"machines": [{"cloudInit": SECRET}]}}),
    ],
)
def test_no_secret_shows(service, state):
    found = outputs(service, **state)
    shown = json.dumps([found[name] for name in MAPS])
    assert SECRET not in shown
    assert MASK in shown
    assert (SECRET in json.dumps(found["state_out_secrets"])) == ("out" in state)
    assert (SECRET in json.dumps(found["state_params_secrets"])) == ("params" in state)


def test_masked_parameters_are_whole_under_their_flat_keys():
    url = "https://t0ken@git.example.com/app.git"
    params = {"jsonEnv": {"MODE": "remote", "DB_PASS": SECRET}, "appConfiguration": {"gitPath": url, "version": "22"}}

    found = outputs("nodejs", params=params)

    assert found["state_params_flat"]["appConfiguration.gitPath"] == MASK
    assert found["state_params_secrets"] == {
        "jsonEnv.MODE": "remote",
        "jsonEnv.DB_PASS": SECRET,
        "appConfiguration.gitPath": url,
    }


def test_what_is_no_secret_stays():
    out = {"adminUser": "admin", "url": "https://admin.example.com", "secrets": {"app/a": {"secretPath": "a"}}}
    found = outputs("k8s_openbao", {"adminUser": "admin"}, out=out)
    assert MASK not in json.dumps(found)


@pytest.mark.parametrize(
    ("users", "password"),
    [
        ({"app": {"password": "a"}, "other": {"password": "b"}}, "a"),
        ({"APP": {"Password": "a"}}, "a"),
        ({"APP": {"password": "b"}, "app": {"password": "a"}}, "a"),
        ({"app": {"password": 12345678}}, "12345678"),
        ({"password": "a"}, "a"),
        ([{"username": "other", "password": "b"}, {"username": "app", "password": "a"}], "a"),
        ("plain text", "plain text"),
        ({"other": {"password": "b"}}, None),
        ({"password": {"password": "b"}}, None),
        ({"app": {"password": MASK}}, None),
        ({}, None),
        ([], None),
        (None, None),
        ("", None),
    ],
)
def test_a_users_password(users, password):
    assert password_in(users if isinstance(users, str) else json.dumps(users), "app", "username") == password


@pytest.mark.parametrize(
    ("text", "status"), [("running", Status.RUNNING), ("suspended", Status.SUSPENDED), ("not created", Status.CREATING)]
)
def test_a_passing_job_does_not_change_the_status(text, status):
    assert status_of(Instance(instance_uid="1", explained_status=text, operation_is_in_progress=True)) is status


def test_an_environment_that_comes_as_text_has_the_same_keys_and_keeps_its_last_newline():
    found = outputs("nodejs", params={"jsonEnv": json.dumps({"CERT": "line\n", "HIDDEN": MASK})})
    assert found["state_params_secrets"] == {"jsonEnv.CERT": "line\n"}


def test_an_output_that_repeats_a_token_is_masked_but_not_one_that_shares_a_word_with_a_password():
    params = {"appConfiguration": {"gitPath": "https://9fA3xQ7b@host/x.git"}, "jsonEnv": {"DB_PASSWORD": "orders"}}
    found = outputs("nodejs", params=params, out={"build": "cloned with 9fA3xQ7b", "host": "orders.example.com"})
    assert found["state_out_flat"] == {"build": MASK, "host": "orders.example.com"}
