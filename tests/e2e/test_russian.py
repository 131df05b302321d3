"""What a user who reads Russian gets from Terraform and from `nubes`, and what is the same in both languages."""

import json
import re
import subprocess

import httpx
import pytest

from nubes.emulator.sample import seed_sample
from tests.support import NUBES
from tests.support.configuration import NO_ADDRESSES, REDIS, resource
from tests.support.language import RUSSIAN, our_english_in
from tests.support.outcome import facts

RUSSIAN_LOCALE = {"LANG": "ru_RU.UTF-8", "LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": ""}
BUCKET = resource("s3bucket.assets", resource_name="assets", s3_user_uid="my-s3", bucket_name="assets")


def cache(**arguments):
    return resource("redis.cache", **{"resource_name": "cache", **REDIS, **arguments})


def is_russian(text):
    return bool(re.search("[а-яё]", text)) and not our_english_in(text)


def shape(document):
    """The keys and the values that are not text."""
    if isinstance(document, dict):
        return {key: shape(value) for key, value in document.items()}
    if isinstance(document, list):
        return list(map(shape, document))
    return str if isinstance(document, str) else document


@pytest.fixture(autouse=True)
def account(cloud, cli_env, binary):
    seed_sample(cloud.control)
    cli_env["PATH"] = f"{cli_env['PATH']}:{binary.parent}"


@pytest.mark.cold_start
def test_validate_follows_the_variable_or_else_the_locale(terraform):
    terraform.write('provider "nubes" { log_level = "info" }\n' + cache(operation_timeout="soon"))
    english = terraform.validate(ok=False).error
    assert our_english_in(str(english))

    russian = terraform.validate(ok=False, env=RUSSIAN).error
    assert is_russian(str(russian)), russian
    assert "operation_timeout" in russian.summary
    assert terraform.validate(ok=False, env=RUSSIAN_LOCALE).error == russian

    result = terraform.validate(ok=False, env=RUSSIAN_LOCALE | {"NUBES_LANGUAGE": "de"})
    (warning,) = result.warnings
    assert "NUBES_LANGUAGE" in warning.summary
    assert is_russian(str(warning)), warning
    assert result.error == russian


def test_a_failing_apply_is_russian_and_its_log_is_english(terraform, cloud, tmp_path):
    terraform.write(cache())
    terraform.init()
    cloud.control.next_job("fail", "quota exceeded")
    cloud.control.add_fault("status", status=503, path="/instances")
    logging = {"TF_LOG_PROVIDER": "INFO", "TF_LOG_PATH": str(tmp_path / "log")}
    error = terraform.apply(ok=False, env=RUSSIAN | logging).error
    assert is_russian(str(error)), error
    assert "quota exceeded" in error
    assert {"instance_uid", "operation_uid", "failed_stage"} <= facts(error).keys()
    assert facts(error)["operation"] == "create"

    ours = [line for line in (tmp_path / "log").read_text("utf-8").splitlines() if "terraform-provider-nubes" in line]
    assert re.search("; trying again.*started as operation.*stage 2, Apply: failed", "\n".join(ours), re.DOTALL)
    assert [line for line in ours if re.search("[а-яё]", line)] == []


def test_a_jobs_state_is_russian_only_for_people(nubes, cloud):
    cloud.control.seed("redis", "cache")
    cloud.control.start_job("cache", hold=True)
    assert "modify — выполняется" in nubes("jobs", env=RUSSIAN)
    assert "running" in [job["state"] for job in nubes("jobs", "--json", env=RUSSIAN).json()["jobs"]]


def test_a_decisions_fields_are_the_same_in_both_languages(terraform, cloud):
    cloud.control.seed("redis", "cache", status="suspended")
    terraform.write(cache(adopt_existing_on_create=False))
    english, russian = (terraform.apply(ok=False, env=env).error for env in ({}, RUSSIAN))
    assert facts(russian) == facts(english)
    assert (facts(russian)["decision"], facts(russian)["status"]) == ("error", "suspended")
    assert is_russian(str(russian).partition("  decision:")[0]), russian


def test_a_plan_with_a_finding_and_a_loss(terraform, nubes):
    terraform.write(BUCKET)
    terraform.apply(converges=False)
    terraform.write(cache(access_configuration=NO_ADDRESSES | {"master_ip_space": "internet"}))

    result = nubes("plan", "--accept-loss", "nubes_s3bucket.assets", env=RUSSIAN)
    assert is_russian(result.output), result
    assert "Будет удалено (1) nubes_s3bucket.assets" in result
    assert result.output.count("database-open-to-world") == 1

    english, russian = (nubes("advise", "tfplan", "--format", "json", env=env).json() for env in ({}, RUSSIAN))
    assert shape(russian) == shape(english)
    assert len(english["findings"]) >= 2
    for ours, theirs in zip(russian["findings"], english["findings"], strict=True):
        assert is_russian(ours["title"] + ours["evidence"]), ours
        assert [ours[key] for key in ("rule", "severity", "resource", "attribute")] == [
            theirs[key] for key in ("rule", "severity", "resource", "attribute")
        ]


def test_the_state_does_not_depend_on_the_language(terraform, cloud):
    uid = cloud.control.seed("redis", "cache")
    cloud.control.add_fault("status", status=400, path=f"/instances/{uid}", times=None)
    terraform.write('data "nubes_inventory" "all" {}\noutput "json" { value = data.nubes_inventory.all.json }')
    (warning, *_) = terraform.apply(converges=False, env=RUSSIAN).warnings
    assert is_russian(str(warning)), warning
    assert any(entry["error"] for entry in json.loads(terraform.outputs()["json"])["instances"])
    terraform.assert_no_changes()


def test_the_emulators_replies_do_not_depend_on_the_language(cloud, monkeypatch):
    def reply():
        return httpx.post(f"{cloud.control_url}/seed", json={"service": "nothing", "name": "x"}, trust_env=False)

    english = reply()
    monkeypatch.setenv("NUBES_LANGUAGE", "ru")
    assert (english.status_code, english.text) == (400, reply().text)


@pytest.mark.parametrize("arguments", [["--help"], ["catalog"], ["emulator", "--list-switches"]])
def test_help_is_russian(nubes, arguments):
    result = nubes(*arguments, ok=None, env=RUSSIAN)
    assert is_russian(result.output), result
    assert not re.search("Options|Commands", result.output)


@pytest.mark.parametrize(("encoding", "readable"), [("koi8-r", True), ("ascii", False)])
def test_a_terminal_that_is_not_utf_8_does_not_stop_a_command(cli_env, tmp_path, encoding, readable):
    env = cli_env | RUSSIAN | {"PYTHONIOENCODING": encoding}
    for arguments, code, word in ((["plan", "--help"], 0, "Опции"), (["advise", "absent"], 2, "Ошибка")):
        done = subprocess.run([NUBES, *arguments], env=env, cwd=tmp_path, capture_output=True, check=False)
        text = (done.stdout + done.stderr).decode(encoding)
        assert (done.returncode, word in text) == (code, readable), text
