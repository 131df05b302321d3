"""What `nubes_credentials` gives, and what it says when its user is missing, at plan and at apply."""

import pytest

from nubes.common.sentinels import UNKNOWN
from nubes.emulator.transport import EmulatorTransport
from nubes.plugin.diagnostics import Diagnostics
from nubes.provider.provider import NubesProvider
from tests.support.standin import StandIn

ABSENT = "00000000-0000-4000-8000-000000000000"


@pytest.fixture
def terraform():
    standin = StandIn(switches={"vault_user_case": "upper"})
    standin.cloud.seed("postgres", "db", subresources={"user": [{"username": "app"}, {"username": "etl"}]})
    standin.cloud.seed("redis", "cache")
    return standin


def opened(terraform, instance, username=None, *, is_applying=False):
    network = EmulatorTransport(terraform.emulator, terraform.clock.sleep)
    provider, diagnostics, results = NubesProvider(terraform.catalog, terraform.clock, network), Diagnostics(), []
    provider.configure(terraform.provider | {"secrets_in_state": False}, diagnostics)
    if is_applying:
        provider._session.apply_tracker.start()
    config = {"instance": instance, "username": username, "password": None, "secrets": None}

    async def call():
        credentials = provider.ephemeral_resources["nubes_credentials"]
        credentials.validate(config, diagnostics)
        results.append(None if diagnostics.failed else await credentials.open(config, diagnostics))

    terraform.clock.run(call())
    return results[0], diagnostics


def test_a_user_s_password_is_found_by_the_instance_s_name_or_uuid(terraform):
    database = terraform.cloud.instance("db")
    for instance, username in [("DB", "app"), (database.uid.upper(), "etl")]:
        result, diagnostics = opened(terraform, instance, username)
        assert result["password"] == database.vault["users"][username.upper()]["password"]
        assert (result["instance"], result["secrets"].keys(), diagnostics) == (instance, {"users"}, [])


def test_with_no_username_it_is_the_administrator_s_password_if_there_is_one(terraform):
    vault = terraform.cloud.instance("cache").vault
    result, _ = opened(terraform, "cache")
    assert (result["password"], result["secrets"]) == (vault["adminPass"], vault)

    result, diagnostics = opened(terraform, "db")
    assert (result["password"], diagnostics) == (None, [])


@pytest.mark.parametrize(
    ("instance", "username", "words"),
    [
        ("db", "nobody", "the vault has no password for this user"),
        ("cache", "app", "the vault has no password for this user"),
        ("bd", "app", "instance matches no instance"),
        (ABSENT, None, "no such instance"),
    ],
)
def test_what_is_missing_is_unknown_at_plan_and_an_error_at_apply(terraform, instance, username, words):
    result, (warning,) = opened(terraform, instance, username)
    assert (result["password"], result["secrets"], warning.severity) == (UNKNOWN, UNKNOWN, "warning")
    assert words in warning.summary

    result, (error,) = opened(terraform, instance, username, is_applying=True)
    assert (result, error.severity, error.summary) == (None, "error", warning.summary)


def test_a_failed_read_of_the_vault_hides_only_its_own_field(terraform):
    terraform.cloud.change("cache", vault={"other": "Other-Passw0rd-2"})
    terraform.cloud.add_fault("status", status=403, path="/instances/*/vault/other", times=2)
    result, (warning,) = opened(terraform, "cache")
    assert result["secrets"] == {"adminPass": result["password"]}
    assert '"other"' in warning.detail

    terraform.cloud.add_fault("status", status=403, path="/instances/*/vault/adminPass")
    result, (warning,) = opened(terraform, "cache")
    assert (result["password"], warning.severity) == (UNKNOWN, "warning")


def test_a_name_that_two_instances_have_is_refused(terraform):
    other = terraform.cloud.seed("mariadb", "db")
    _, (error,) = opened(terraform, "db", "app")
    assert (error.severity, other in error.detail) == ("error", True)


@pytest.mark.parametrize(("instance", "username", "name"), [(" ", None, "instance"), ("db", "", "username")])
def test_an_empty_argument_is_refused(terraform, instance, username, name):
    _, (error,) = opened(terraform, instance, username)
    assert error.summary.endswith(f"{name} is empty")
