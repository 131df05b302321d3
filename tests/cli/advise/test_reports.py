"""`nubes advise` on the stand with its balancer off: where a plan comes from, each format, and the exit codes."""

import codecs
import json
import shutil

import jsonschema
import pytest
from markdown_it import MarkdownIt

from nubes.emulator.sample import seed_stand
from tests.cli.advise.conftest import STAND
from tests.cli.advise.support import SARIF, files_of, findings, line_of

CLUSTER, EDGE = "nubes_k8s_sthutrval_cluster.main", "nubes_vc_nsxt.main"


def test_each_format_names_the_chain_the_fix_and_their_lines(nubes, stand, cloud):
    at = line_of(stand / "main.tf", 'resource "nubes_k8s_sthutrval_cluster"')
    edit_at = line_of(stand / "main.tf", "need_enable_avi")

    result = nubes("advise", "plan.json", "--format", "json")
    (finding,) = findings(result)
    assert (finding["rule"], finding["severity"]) == ("cluster-needs-balancer", "error")
    assert (finding["chain"], finding["location"]) == ([CLUSTER, EDGE], {"file": "main.tf", "line": at})
    place = {"file": "main.tf", "line": edit_at}
    assert finding["edits"] == [
        {"resource": EDGE, "attribute": "need_enable_avi", "value": True, "location": place, "kind": "set"}
    ]
    assert (result.json()["format_version"], result.json()["reviewed"]) == (1, 5)
    assert result.json()["counts"] == {"error": 1} | dict.fromkeys(
        ("warning", "info", "not_checked", "skipped", "accepted_losses"), 0
    )
    paths = [request.path for request in cloud.control.requests()]
    assert len(paths) == len(set(paths))
    assert not cloud.control.requests(writes_only=True)

    for form in ("text", "markdown"):
        result = nubes("advise", "plan.json", "--format", form)
        for words in (CLUSTER, f"main.tf:{at}", f"main.tf:{edit_at}", "need_enable_avi = true", "CONFIDENCE: 95%"):
            assert words in result

    sarif = nubes("advise", "plan.json", "--format", "sarif").json()
    jsonschema.validate(sarif, SARIF)
    (alert,) = sarif["runs"][0]["results"]
    lines = [one["physicalLocation"]["region"]["startLine"] for one in alert["locations"] + alert["relatedLocations"]]
    assert (alert["level"], lines) == ("error", [at, edit_at])
    assert alert["ruleId"] in [rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"]]
    alert["level"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(sarif, SARIF)


def test_a_plan_reads_the_same_however_it_was_saved(nubes, stand, default_binary, cli_env):
    cli_env["PATH"] = f"{default_binary.parent}:{cli_env['PATH']}"
    text = (stand / "plan.json").read_text()
    pretty = json.dumps(json.loads(text), indent=4).replace("\n", "\r\n")
    saved = {
        "bom.json": codecs.BOM_UTF8 + text.encode(),
        "crlf.json": pretty.encode(),
        "powershell.json": codecs.BOM_UTF16_LE + pretty.encode("utf-16-le"),
        "big-endian.json": codecs.BOM_UTF16_BE + pretty.encode("utf-16-be"),
    }
    for name, content in saved.items():
        (stand / name).write_bytes(content)
    wanted = nubes("advise", "plan.json", "--format", "json").stdout
    assert "cluster-needs-balancer" in wanted
    for name in ("tfplan", *saved):
        assert nubes("advise", name, "--format", "json").stdout == wanted, name
    assert nubes("advise", "-", "--format", "json", stdin=text).stdout == wanted


@pytest.mark.also_opentofu
def test_the_sound_stand_has_no_finding_before_or_after_apply(terraform, nubes, cloud, cli_env, binary):
    cli_env["PATH"] = f"{binary.parent}:{cli_env['PATH']}"
    cloud.control.seed("vc_org", "my-org")
    shutil.copytree(STAND, terraform.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "*.tfstate*"))
    terraform.plan("-out=tfplan")
    assert nubes("advise", "tfplan", "--fail-on", "info").stdout.endswith(
        "\nReviewed 5 planned resources: no findings.\n"
    )
    terraform.run("apply", "tfplan")
    terraform.plan("-out=tfplan")
    nubes("advise", "tfplan", "--fail-on", "info")
    assert nubes("advise", "--fail-on", "info").stdout == "Reviewed 4 instances: no findings.\n"


def test_file_names_are_relative_to_the_current_folder(nubes, stand, tmp_path):
    def file(*args):
        (finding,) = findings(nubes("advise", *args, "--format", "json", cwd=tmp_path))
        return finding["location"] and finding["location"]["file"]

    shutil.copy(stand / "plan.json", tmp_path)
    assert file("work/plan.json") == file("plan.json", "--dir", stand) == "work/main.tf"
    assert file("plan.json") is None


def test_offline_asks_nobody_and_says_what_it_could_not_check(nubes, stand, cloud):
    result = nubes("advise", "plan.json", "--offline", "--format", "json", env={"NUBES_API_TOKEN": ""})
    assert [one["rule"] for one in findings(result)] == ["cluster-needs-balancer"]
    assert "name-taken" in [one["rule"] for one in result.json()["findings"] if "offline" in one["evidence"]]
    assert "Not checked:" in nubes("advise", "plan.json", "--offline")
    sarif = nubes("advise", "plan.json", "--offline", "--format", "sarif").json()
    jsonschema.validate(sarif, SARIF)
    assert len(sarif["runs"][0]["results"]) == 1
    assert not cloud.control.requests()


def test_fail_on(nubes, stand, cloud):
    def code(*args):
        return nubes("advise", *args, ok=None).code

    assert code("plan.json", "--fail-on", "error") == code("plan.json", "--fail-on", "warning") == 1
    quiet = ("plan.json", "--ignore", "cluster-needs-balancer")
    assert code(*quiet, "--fail-on", "info") == code(*quiet, "--offline", "--fail-on", "warning") == 0
    assert code(*quiet, "--offline", "--fail-on", "info") == 1
    seed_stand(cloud.control, "idle", cluster=False)
    assert (code("--fail-on", "error"), code("--fail-on", "warning")) == (0, 1)


def test_a_failure_of_the_tool_exits_with_2(nubes, stand, cloud):
    (stand / "junk").write_bytes(bytes(range(256)))
    (stand / "cut").write_bytes((stand / "tfplan").read_bytes()[:500])
    (stand / "rules.yaml").write_text("format: 1\nrulez: []\n")
    cloud.control.expire_token()
    cases = {
        ("junk",): "junk is not a plan",
        ("cut",): "could not be turned into JSON",
        ("absent.json",): "cannot be read",
        ("plan.json", "--ignore", "cluster-needs-balanser"): "nearest is cluster-needs-balancer",
        ("plan.json", "--rules-path", "rules.yaml"): "rulez",
        ("--offline",): "needs a plan",
        ("plan.json", "--yes"): "--fix",
        ("plan.json",): "use --offline",
    }
    for args, words in cases.items():
        result = nubes("advise", *args, "--fail-on", "error", ok=False)
        assert (result.code, result.stdout) == (2, ""), result
        assert words in result


def test_the_provider_block_sets_the_rules_but_not_where_the_token_goes(terraform, nubes, cloud):
    terraform.write(
        "format: 1\nrules: [{id: small, resources: [nubes_redis], require: "
        "[{attribute: cluster_configuration.memory, max: 256}]}]\n",
        "team/rules.yaml",
    )
    terraform.write(f"""
        variable "team" {{ default = "team" }}
        provider "nubes" {{
          api_endpoint    = "{cloud.legacy_url}"
          rules_path      = "${{path.module}}/${{var.team}}/rules.yaml"
          ignore_findings = ["database-open-to-world"]
        }}
        resource "nubes_redis" "cache" {{
          resource_name        = "cache"
          access_configuration = {{ master_ip_space = "internet", slave_ip_space = "no-needed" }}
        }}
    """)
    (terraform.path / "plan.json").write_text(json.dumps(terraform.plan_json()))
    cloud.control.clear_logs()
    assert "Set NUBES_API_ENDPOINT to the plan's" in nubes("advise", "plan.json", ok=False)
    assert not cloud.control.requests()
    result = nubes("advise", "plan.json", "--format", "json", env={"NUBES_API_ENDPOINT": cloud.legacy_url})
    assert [one["rule"] for one in findings(result)] == ["small"]


def test_names_in_the_account_make_no_markup_and_steer_no_terminal(nubes, cloud):
    names = ["[x](https://e.test) ![y](//e.test/p)", "<img src=x> @team #12", "a`b``c\n# head", "\x1b[2J**b** _i_"]
    for name in names:
        cloud.control.seed("redis", name, {"accessConfiguration": {"masterIpSpace": "internet"}})
        cloud.control.seed("mariadb", name, status="suspended", days_ago=12)
    result = nubes("advise", "--format", "json")
    assert len(findings(result, "database-open-to-world")) == len(findings(result, "suspended-forgotten")) == len(names)
    assert result.json()["subject"] == "account"
    assert all(one["id"] and one["location"] is None for one in findings(result))
    assert "\x1b" not in nubes("advise").stdout + result.stdout
    sarif = nubes("advise", "--format", "sarif").json()
    jsonschema.validate(sarif, SARIF)
    assert set(files_of(sarif)) == {"main.tf"}

    blocks = MarkdownIt().parse(nubes("advise", "--format", "markdown").stdout)
    pieces = [piece for block in blocks for piece in block.children or ()]
    assert {piece.type for piece in pieces} <= {"text", "code_inline", "strong_open", "strong_close", "hardbreak"}
    assert not [piece.content for piece in pieces if piece.type == "text" and "@team" in piece.content]
    assert sum(block.type == "heading_open" for block in blocks) == 1 + len(findings(result))


def test_markdown_fits_a_comment_however_much_is_found(nubes, cloud):
    cloud.control.seed_many("redis", 200, "open", {"accessConfiguration": {"masterIpSpace": "internet"}})
    result = nubes("advise", "--format", "markdown")
    assert len(result.stdout) < 65_536
    assert "200 warnings" in result
    assert f"{200 - result.stdout.count('### Warning')} more did not fit" in result


def test_a_destroy_and_a_replacement_are_reviewed(terraform, nubes, cloud):
    terraform.write("""
        resource "nubes_s3" "main" {
          resource_name      = "storage"
          display_name       = "Example"
          suspend_on_destroy = false
          keep_on_destroy    = false
        }
        resource "nubes_s3bucket" "ours" {
          resource_name = "ours"
          s3_user_uid   = nubes_s3.main.id
          bucket_name   = "ours"
        }
    """)
    terraform.apply(converges=False)
    cloud.control.seed("s3bucket", "theirs", {"s3UserUid": "storage"})

    def review(option):
        result = nubes("advise", "-", "--format", "json", stdin=json.dumps(terraform.plan_json(option)))
        assert (result.json()["reviewed"], result.json()["notes"]) == (2, [])
        found = findings(result)
        return [one["resource"] for one in found if one["loss"]], [one for one in found if not one["loss"]]

    assert review("-replace=nubes_s3bucket.ours") == (["nubes_s3bucket.ours"], [])
    lost, (finding,) = review("-destroy")
    assert sorted(lost) == ["nubes_s3.main", "nubes_s3bucket.ours"]
    assert (finding["rule"], finding["location"]["line"]) == ("destroy-under-dependants", 2)
    assert finding["chain"] == ["nubes_s3.main", 'nubes_s3bucket "theirs"']


def test_a_finding_does_not_quote_a_sensitive_value(terraform, nubes):
    terraform.write("""
        variable "realm" {
          sensitive = true
          default   = "hidden-realm"
        }
        resource "nubes_redis" "cache" {
          resource_name         = "cache"
          startup_configuration = { resource_realm = var.realm }
          access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
        }
    """)
    result = nubes("advise", "-", "--format", "json", stdin=json.dumps(terraform.plan_json()))
    assert findings(result, "realm-not-offered")
    assert "hidden-realm" not in result
