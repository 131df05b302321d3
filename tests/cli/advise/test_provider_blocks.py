"""Each resource is judged by its own provider block, and in its own account."""

import json

import pytest

from nubes.api.errors import NubesError
from nubes.emulator.server import serve_in_thread
from tests.cli.advise.test_loss import REQUIRED

RULES = """
format: 1
rules: [{id: small, resources: [nubes_redis], require: [{attribute: cluster_configuration.memory, max: 256}]}]
"""


def redis(label, provider="nubes", *, name=None, space="no-needed"):
    return f"""
        resource "nubes_redis" "{label}" {{
          provider             = {provider}
          resource_name        = "{name or label}"
          access_configuration = {{ master_ip_space = "{space}", slave_ip_space = "no-needed" }}
        }}"""


def provider(alias, argument):
    return f'\nprovider "nubes" {{\nalias = "{alias}"\n{argument}\n}}'


def save(terraform, **options):
    return terraform.write(json.dumps(terraform.plan_json(**options)), "plan.json")


def found(report):
    return sorted((one.rule, one.resource) for one in report.findings if one.checked)


def test_the_rules_of_an_alias_and_of_a_block_in_a_module(terraform, review):
    terraform.write(RULES, "rules.yaml")
    terraform.write(RULES.replace("small", "tiny"), "team/rules.yaml")
    terraform.write(
        provider("prod", 'rules_path = "rules.yaml"\nignore_findings = ["database-open-to-world"]')
        + redis("plain", space="internet")
        + redis("prod", "nubes.prod", space="internet")
        + '\nmodule "team" { source = "./team" }'
    )
    terraform.write(
        'terraform {\nrequired_providers {\nnubes = { source = "terraform.local/nubes/nubes" }\n}\n}\n'
        'provider "nubes" { rules_path = "${path.module}/rules.yaml" }' + redis("inner"),
        "team/main.tf",
    )
    save(terraform)
    assert found(review()) == [
        ("database-open-to-world", "nubes_redis.plain"),
        ("small", "nubes_redis.prod"),
        ("tiny", "module.team.nubes_redis.inner"),
    ]
    assert len(found(review(ignore=["tiny"]))) == 2


def test_two_accounts_are_reviewed_apart(terraform, review, cloud):
    other = cloud.control.add_token("other", same_account=False)
    teammate = cloud.control.add_token("teammate", same_account=True)
    cloud.control.seed("redis", "ours")
    terraform.write(
        'variable "token" { sensitive = true }'
        + provider("other", "api_token = var.token")
        + redis("here", name="twin")
        + redis("there", "nubes.other", name="twin")
        + redis("free", "nubes.other", name="ours")
    )
    file = save(terraform, env={"TF_VAR_token": other})
    report = review()
    assert (report.findings, report.notes) == ([], [])
    assert other not in repr(report)

    # A second token of the same account.
    plan = file.read_text()
    file.write_text(plan.replace(other, teammate))
    assert {resource for _, resource in found(review())} >= {"nubes_redis.free"}
    assert len(found(review())) == 2

    file.write_text(plan.replace(other, "expired"))
    report = review()
    assert found(report) == []
    assert {one.resource for one in report.findings} <= {"nubes_redis.there", "nubes_redis.free"}
    assert report.counts.not_checked
    assert "nubes.other cannot be read" in report.notes[0]
    with pytest.raises(NubesError):
        review(env={"NUBES_API_TOKEN": "expired too"})


@pytest.mark.on("opentofu")
def test_each_instance_of_a_provider_block_has_its_own_account(terraform, review, cloud):
    tokens = {"a": cloud.token, "b": cloud.control.add_token("other", same_account=False)}
    cloud.control.seed("redis", "ours")
    cloud.control.seed("redis", "taken")
    terraform.write(REQUIRED + redis("free", name="ours"), "m/main.tf")
    terraform.write(
        'variable "tokens" { type = map(string) }'
        + provider("by", "for_each = var.tokens\napi_token = each.value")
        + redis("twin", 'nubes.by[each.key]\nfor_each = toset(["a", "b"])')
        + redis("taken", 'nubes.by["a"]')
        + '\nmodule "m" {\nsource = "./m"\nfor_each = { x = "b" }\nproviders = { nubes = nubes.by[each.value] }\n}'
    )
    env = {"TF_VAR_tokens": json.dumps(tokens)}
    terraform.init(env=env)
    save(terraform, env=env)

    report = review()

    assert (found(report), report.notes) == ([("name-taken", "nubes_redis.taken")], [])
    assert found(review(offline=True)) == []


def test_a_plan_chooses_neither_the_server_nor_a_file_to_send(terraform, review, cloud):
    token_file = terraform.write(cloud.control.add_token("other", same_account=False), "token")
    with serve_in_thread() as elsewhere:
        terraform.write(
            provider("far", f'api_endpoint = "{elsewhere.url}"\napi_token = "{elsewhere.token}"')
            + provider("filed", 'api_token_file = "token"')
            + redis("here")
            + redis("far", "nubes.far")
            + redis("filed", "nubes.filed")
        )
        save(terraform)
        elsewhere.control.clear_logs()
        cloud.control.clear_logs()
        report = review()
        assert {one.resource for one in report.findings if not one.checked} == {"nubes_redis.far", "nubes_redis.filed"}
        assert {request.headers["authorization"] for request in cloud.control.requests()} == {f"Bearer {cloud.token}"}

        # As `nubes plan` does, after Terraform has used the same file.
        report = review(reads_token_files=True)
        assert {one.resource for one in report.findings} == {"nubes_redis.far"}
        assert token_file.read_text() not in repr(report)
        assert not elsewhere.control.requests()


def test_a_removed_resource_is_found_in_its_account_by_its_id(terraform, review, cloud):
    other = cloud.control.add_token("other", same_account=False)
    blocks = f'provider "nubes" {{ api_token = "{cloud.token}" }}' + provider("other", f'api_token = "{other}"')
    terraform.write(blocks + redis("here") + redis("there", "nubes.other"))
    terraform.apply(converges=False)
    terraform.write(blocks)
    file = save(terraform)
    # The blocks have all the tokens.
    report = review(env={"NUBES_API_TOKEN": ""})
    assert (report.findings, report.notes) == ([], [])
    assert [change.action for change in report.summary.changes] == ["frozen", "frozen"]

    file.write_text(file.read_text().replace(other, "expired"))
    report = review()
    assert {one.resource for one in report.findings} <= {"nubes_redis.there"}
    assert "nubes.other cannot be read" in report.notes[0]
    assert len(report.summary.changes) == 2
