"""`nubes advise --fix`"""

import codecs
import json

import pytest

from tests.cli.advise.conftest import STAND
from tests.cli.advise.support import findings

SOUND = (STAND / "main.tf").read_bytes()


def test_it_shows_a_diff_and_edits_only_on_a_yes(nubes, stand):
    main = stand / "main.tf"
    main.chmod(0o640)
    broken = main.read_bytes()
    for answer in ("", "\n", "no\n"):
        result = nubes("advise", "plan.json", "--fix", stdin=answer)
        assert "\n-  need_enable_avi        = false\n+  need_enable_avi        = true\n" in result.stdout
        assert "Make these edits? [y/N]" in result
        assert main.read_bytes() == broken
    names = sorted(stand.iterdir())
    assert "Edited main.tf" in nubes("advise", "plan.json", "--fix", stdin="y\n")
    assert (main.read_bytes(), main.stat().st_mode & 0o777, sorted(stand.iterdir())) == (SOUND, 0o640, names)
    assert "have these edits already" in nubes("advise", "plan.json", "--fix", "--yes")


def test_a_russian_yes_is_a_yes(nubes, stand):
    assert "Изменён файл main.tf" in nubes("advise", "plan.json", "--fix", stdin="Да\n", env={"NUBES_LANGUAGE": "ru"})
    assert (stand / "main.tf").read_bytes() == SOUND


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
        lambda text: "# Стенд 🚀\n".encode() + text.replace(b"\n  ", b"\n\t").rstrip(),
    ],
    ids=["windows", "tabs"],
)
def test_every_other_byte_is_kept(nubes, stand, saved):
    main = stand / "main.tf"
    main.write_bytes(saved(main.read_bytes()))
    result = nubes("advise", "plan.json", "--fix", "--yes", "--format", "json", "--fail-on", "error", ok=False)
    assert main.read_bytes() == saved(SOUND)
    # The report alone is on stdout, and the exit code is about the plan, which is still broken.
    assert (len(findings(result)), result.code) == (1, 1)
    assert "[y/N]" not in result


def test_a_file_that_is_elsewhere_is_not_guessed(nubes, stand):
    (stand / "main.tf").unlink()
    assert "No .tf file here declares it" in nubes("advise", "plan.json", "--fix", "--yes")


def test_one_run_mends_a_stand_that_is_broken_in_five_ways(terraform, nubes, cloud):
    cloud.control.seed("vc_org", "my-org")
    for file in STAND.glob("*.tf"):
        terraform.write(file.read_text(), file.name)
    text = SOUND.decode().replace("  need_enable_avi        = true\n", "")
    for sound, broken in {
        "services_count = 3": "services_count = 1",
        '"3"': '"1"',
        "= 40": "= 4",
        "= 96": "= 8",
    }.items():
        text = text.replace(sound, broken)
    terraform.write(text)
    (terraform.path / "plan.json").write_text(json.dumps(terraform.plan_json()))
    result = nubes("advise", "plan.json", "--fix", "--yes")
    assert "By hand" not in result
    assert 'jsonencode([{ name = var.ip_space, count = "3" }])' in (terraform.path / "main.tf").read_text()
    terraform.run("fmt", "-check")
    terraform.apply(env={"NUBES_PREFLIGHT": "strict"}, converges=False)


def test_it_wakes_a_suspended_target_and_prints_no_password(terraform, nubes):
    storage = """
        resource "nubes_s3" "main" {
          resource_name = "storage"
          display_name  = "Example"
          desired_state = "suspended"
        }
    """
    terraform.write(storage)
    terraform.apply(converges=False)
    users = """    locals { password = "Hunter2-hunter2" }
        resource "nubes_pgadmin" "admin" {
          resource_name = "admin"
          login         = "a@example.com"
          password      = local.password
        }
        resource "nubes_s3bucket" "files" {
          resource_name = "files"
          s3_user_uid   = nubes_s3.main.id
          bucket_name   = "files"
        }
    """
    terraform.write(storage + users)
    (terraform.path / "plan.json").write_text(json.dumps(terraform.plan_json()))
    result = nubes("advise", "plan.json", "--fix", "--yes")
    assert 'desired_state = "running"' in (terraform.path / "main.tf").read_text()
    assert 'password = "*******"' in result
    assert "Hunter2" not in result
