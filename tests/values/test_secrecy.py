"""Secrets stay out of text and of the attributes that Terraform prints."""

import pytest

from nubes.values.basics import MASK
from nubes.values.secrecy import Redactor, holds_credential, looks_secret, masked, masked_text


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
