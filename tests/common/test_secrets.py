"""Secrets stay out of text and of the attributes that Terraform prints."""

import json
import time

import pytest

from nubes.common.secrets import Redactor, holds_credential, looks_secret, masked, masked_text, passwords_in
from nubes.common.sentinels import MASK, UNKNOWN
from nubes.values.secret_params import learn_values
from tests.e2e.conformance.rules import CATALOG


@pytest.mark.parametrize("name", ["adminPass", "DB_PASSWORD", "apiKey", "unsealKey_1", "clientSecret", "kubeconfig"])
def test_names_of_secrets(name):
    assert looks_secret(name)


@pytest.mark.parametrize("name", ["secretPath", "keyName", "userPublicKey", "adminUser", "secrets"])
def test_names_that_only_look_alike(name):
    assert not looks_secret(name)


@pytest.mark.parametrize("echo", ['pa"ss я', 'pa\\"ss я', 'pa\\"ss \\u044f', "pa%22ss%20%D1%8F"])
def test_a_secret_is_found_in_each_spelling(echo):
    redactor = Redactor()
    redactor.add({"password": 'pa"ss я'})
    assert redactor.redact(f"refused: {echo}.") == f"refused: {MASK}."


def test_masking_goes_by_name_by_value_and_by_url():
    out = {"db": {"adminPass": "x", "port": 5432}, "dsn": "pg://app:pw@host", "hint": "use hunter22", "empty_token": ""}
    expected = {"db": {"adminPass": MASK, "port": 5432}, "dsn": MASK, "hint": MASK, "empty_token": ""}
    assert masked(out, {"hunter22"}) == expected


def test_masking_reaches_into_objects_and_json_text():
    out = {"credentials": {"pin": "1234"}, "conn": '{"password": "hunter22"}', "list": '["plain"]'}
    assert masked(out) == {"credentials": {"pin": MASK}, "conn": MASK, "list": '["plain"]'}


@pytest.mark.parametrize(
    "template",
    [
        "https://{}@git.example.com/x.git",
        'fatal: cannot read "https://{}@host/x.git": mail ops@example.com',
        "https://host/x.git?ref=main&private_token={}&depth=1",
        "https://host/file?X-Amz-Signature={}",
        "See https://host/a?sig={}.",
        "jdbc:sqlserver://host:1433;user=app;password={};encrypt=true",
        "https://host/back#access_token={}",
        '{{"a":"https://host","b":"me@example.com","c":"redis://{}@host"}}',
    ],
)
def test_a_credential_in_a_url_is_masked_and_the_rest_stays(template):
    assert holds_credential(template.format("t0ken"))
    assert masked_text(template.format("t0ken")) == template.format(MASK)


@pytest.mark.parametrize("user", ["git", "ci:pw", ":pw", "me@example.com:p@ss", "ci:ab/cd+e=", "ci:a#b?c", "ci:п%40"])
def test_any_user_part_is_a_credential(user):
    assert masked_text(f"ssh://{user}@host:22/x.git") == f"ssh://{MASK}@host:22/x.git"


@pytest.mark.parametrize(
    "text",
    [
        "git@git.example.com:team/app.git",
        "https://host/@scope/package",
        "https://host:8443/app.git@v1",
        "https://[::1]:8443/app.git@v1",
        "https://host?mail=me@example.com&monkey=1&token=",
        "Is it set?token=none",
    ],
)
def test_text_without_a_credential_stays(text):
    assert not holds_credential(text)


def having_seen(type_name, **values):
    redactor = Redactor()
    learn_values(redactor, CATALOG.resource_types[f"nubes_{type_name}"], values)
    return redactor


@pytest.mark.parametrize(
    ("key", "value", "in_a_log", "in_our_words"),
    [
        ("DB_PASSWORD", "hunter22", True, True),
        ("DB_PASSWORD", "correct horse battery", True, True),
        ("STRIPE_KEY", "postgres", True, False),
        ("PIN_TOKEN", 4711, True, False),
        ("DB_PASSWORD", "abc", False, False),
        ("USE_TOKEN", "false", False, False),
        ("STRIPE", "sk_9fA3xQ7b", True, False),
        ("PHRASE", "correct horse battery", True, False),
        ("CHANNEL", "current", False, False),
        ("APP", "orders-backend", False, False),
        ("REGION", "eu-west-1a", False, False),
        ("PORT", 8080, False, False),
        ("DATABASE_ID", "0b6c7d3e-52a1-4f0e-9c55-1d2e3f4a5b6c", False, False),
    ],
)
@pytest.mark.parametrize("form", [dict, json.dumps])
def test_where_a_value_of_an_environment_is_masked(key, value, in_a_log, in_our_words, form):
    redactor = having_seen("nodejs", jsonEnv=form({key: value}))
    text, hidden = f"got {value}.", f"got {MASK}."
    assert redactor.redact(text) == (hidden if in_a_log else text)
    assert redactor.redact_message(text) == (hidden if in_our_words else text)


@pytest.mark.parametrize(
    ("secret", "text", "shown"),
    [
        ("current", "Concurrent operations, currently", "Concurrent operations, currently"),
        ("current", "pw=current, x_current, a%3Dcurrent, b\\ncurrent", "pw=#, x_#, a%3D#, b\\n#"),
        ("hunter22", "mysql -phunter22", "mysql -p#"),
        ("a/b c+d", "a%2Fb+c%2Bd a%2Fb%20c%2Bd", "# #"),
        ("two  spaces", "two spaces", "#"),
        (["abc-def", "def-ghi", "c-de"], "(abc-def-ghi) abc-def", "(#) #"),
        ({"app": {"username": "reader", "password": "tulip"}}, "reader has tulip", "reader has #"),
        ({"users": '{"app": {"password": "tulip"}}'}, "tulip", "#"),
        ("\ud800 lone", "a \ud800 lone", "a #"),
    ],
)
def test_what_a_secret_takes_out_of_a_log(secret, text, shown):
    redactor = Redactor()
    redactor.add(secret)
    assert redactor.redact(text) == shown.replace("#", MASK)


def test_a_name_stays_even_if_it_holds_a_secret_and_a_secret_goes_even_if_it_holds_a_name():
    redactor = Redactor()
    redactor.add(["shop2024", "orders-Pa55word"])
    for name in ("shop2024-db", "orders", None, UNKNOWN):
        redactor.keep_visible(name)
    text = "shop2024-db and orders refused shop2024 and orders-Pa55word"
    shown = f"shop2024-db and orders refused {MASK} and {MASK}"
    assert (redactor.redact(text), redactor.redact_message(text)) == (shown, shown)


def test_the_key_of_a_subresource_is_a_name():
    redactor = having_seen("postgres_user", username="reporting")
    redactor.add("reporting")
    assert redactor.redact("role reporting exists") == "role reporting exists"


@pytest.mark.parametrize(
    ("url", "credential"),
    [
        ("https://tulip@host/x.git", "tulip"),
        ("https://x-access-token:tulip@host/x.git", "tulip"),
        ("https://ghp_9fA3xQ7b:x-oauth-basic@host/x.git", "ghp_9fA3xQ7b"),
        ("https://ci:p%40ss@host/x.git", "p@ss"),
        ("https://host/x.git?private_token=tulip&ref=main", "tulip"),
    ],
)
def test_the_credential_of_a_url_is_also_found_alone(url, credential):
    redactor = having_seen("nodejs", **{"appConfiguration.gitPath": url})
    assert redactor.redact(f"{url} refused {credential}") == f"{masked_text(url)} refused {MASK}"


CLOUD_INIT = """#cloud-config\r
lock_passwd: false\r
password: 'tulip'\r
runcmd:\r
  - "echo open sesame"\r
  - agent --join 9fA3xQ7b --db 'Host=db;Pwd=daisy;Port=1'\r
"""


@pytest.mark.parametrize("quoted", ["echo open sesame", "password: 'tulip", "tulip", "9fA3xQ7b", "daisy"])
def test_each_line_of_a_secret_text_is_a_secret_and_so_are_the_secrets_in_it(quoted):
    redactor = having_seen("vc_vm_v3", cloudInit=CLOUD_INIT)
    assert redactor.redact(f"agent failed at <{quoted}>: false") == f"agent failed at <{MASK}>: false"


def test_only_the_sensitive_field_of_a_list_is_secret():
    files = [{"filePath": "users.d/reporting.xml", "xmlConfig": "<user><password>tulip</password></user>"}]
    redactor = having_seen("clickhouse", clickhouseFilesConfiguration=files)
    assert redactor.redact("users.d/reporting.xml: tulip") == f"users.d/reporting.xml: {MASK}"


def test_every_value_of_a_stored_secret_is_one():
    assert having_seen("k8s_openbao_secrets", secretData={"flower": "tulip"}).redact("a tulip") == f"a {MASK}"


def test_passwords_are_found_at_any_depth():
    values = {"users": [{"name": "app", "password": "tulip"}], "conn": '{"apiKey": 4711}', "adminPass": MASK}
    values |= {"source": "https://9fA3xQ7b@host", "dsn": "pg://reader@host", "passwordLength": 16}
    assert passwords_in(values.items()) == {"tulip", "4711", "9fA3xQ7b"}


@pytest.mark.parametrize("unit", ["a", "://", "://a:", "?a", "&a=.", "token=", "a1b2c3d4\n", "key ", "@"])
def test_a_long_text_takes_no_time(unit):
    text = "https://" + unit * (100_000 // len(unit)) + "a"
    started = time.process_time()
    redactor = Redactor()
    redactor.add(text)
    assert redactor.redact(text) == MASK
    masked_text(text)
    assert time.process_time() - started < 3
