"""Team rules: what each key means, and what a bad file is told."""

import os
import re
import threading
from pathlib import Path

import pytest

from nubes.advisor.rule_selection import chosen_rules
from nubes.api.errors import SettingsError
from nubes.emulator.sample import IP_SPACE
from tests.advisor.rules.world import CLUSTER, OTHER_REALM, access, environment, unchecked, workers
from tests.support.standin import Ref, shipped_catalog

DOCS = Path(__file__).parents[3] / "docs"
EXAMPLE = DOCS / "guides/team-rules.example.yaml"


def one_rule(resource="nubes_postgres", **keys):
    lines = [f"    {key}: {value}" for key, value in keys.items()]
    return "\n".join(["format: 1", "rules:", "  - id: ours", f"    resources: [{resource}]", *lines])


def ours(world):
    return [one for one in world.findings() if one.rule == "ours"]


def test_the_page_shows_the_example_file():
    assert f"```yaml\n{EXAMPLE.read_text()}```" in (DOCS / "guides/team-rules.md").read_text()


def test_each_rule_of_the_example_can_be_broken(world):
    world.provider["rules_path"] = str(EXAMPLE)
    old = world.seed_postgres("old", postgresConfiguration={"version": "16"})
    world.app(json_env=environment(old))
    world.bucket("cdn-images")
    wrong = {"access_configuration": access(IP_SPACE, ["203.0.113.0/24"]), "realm": OTHER_REALM}
    database = world.postgres("prod-db", backup_configuration={"s3_uid": "my-s3", "retain": 3}, **wrong)
    world.add("nubes_gitea.main", resource_name="git", psql_uid=database)
    world.network()
    world.machine(vm_cpu=13)

    found = {one.rule: one for one in world.findings()}

    assert found.keys() == {"public-bucket-unreadable", *re.findall(r"id: (\S+)\n", EXAMPLE.read_text())}
    assert found["production-has-replicas"].severity == "warning"
    version = found["node-needs-postgres-17"]
    assert 'chain: nubes_nodejs "app" -> nubes_postgres "old"' in version
    assert "The migrations of our Node.js 22 apps" in version


@pytest.mark.parametrize(
    ("condition", "demand"),
    [
        ("cluster_configuration.disk, min: 20", None),
        ("cluster_configuration.disk, min: 100", "must be at least 100"),
        ("cluster_configuration.disk, max: 20", None),
        ("cluster_configuration.disk, max: 9", "must be at most 9"),
        ("postgres_configuration.version, min: 9.6, max: 17.0", None),
        ("postgres_configuration.ssl_required, equals: True", None),
        ("postgres_configuration.ssl_required, equals: false", "must be false"),
        ("postgres_conf.log_connections, equals: off", None),
        ("resource_name, like: 'D?'", None),
        ("resource_name, like: 'prod-*'", "must match prod-*"),
        ("access_configuration.master_access_list, none_of: [0.0.0.0/0]", None),
        ("access_configuration.master_access_list, one_of: [10.0.0.0/8]", "must be one of 10.0.0.0/8"),
        ("access_configuration.slave_access_list, set: false", None),
        ("access_configuration.slave_access_list, set: true", "must be set"),
        ("backup_configuration.s3_uid, equals: MY-S3", None),
        ("backup_configuration.s3_uid, none_of: [my-s3]", "must be none of my-s3"),
        ("access_configuration.master_ip_space, same_as: access_configuration.slave_ip_space", None),
        ("cluster_configuration.cpu, same_as: cluster_configuration.memory", "must be the same as"),
        ("display_name, via: backup_configuration.s3_uid, set: false", 'must not be set on nubes_s3 "my-s3"'),
    ],
)
def test_a_condition(world, condition, demand):
    world.team_rules(one_rule(require=f"[{{attribute: {condition}}}]"))
    world.postgres(
        cluster_configuration={"disk": 20},
        access_configuration=access(allowed=["10.0.0.0/8", "192.0.2.0/24"]),
        backup_configuration={"s3_uid": world.cloud.instance("my-s3").uid},
    )

    assert [demand in one for one in ours(world)] == ([True] if demand else [])


def test_an_unlimited_size_is_over_any_bound(world):
    world.team_rules(one_rule("nubes_s3bucket", require="[{attribute: max_size, max: 100}]"))
    world.bucket("small", max_size=100)
    world.bucket("unlimited")

    assert ['max_size is -1 on nubes_s3bucket "unlimited"' in one for one in ours(world)] == [True]


def test_a_field_of_each_entry_of_a_list(world):
    world.team_rules(
        one_rule("nubes_k8s_sthutrval_cluster", require="[{attribute: worker_configuration.count, min: 2}]")
    )
    world.stand()
    assert ours(world) == []

    world.add(CLUSTER, worker_configuration=workers(1))
    assert len(ours(world)) == 1


def test_a_subresource_is_checked_against_its_parent(world):
    when, require = (
        "[{via: postgres_id, attribute: resource_name, like: prod-*}]",
        "[{attribute: role, equals: app_user}]",
    )
    world.team_rules(one_rule("nubes_postgres_user", when=when, require=require))
    for name in ("prod-db", "test-db"):
        world.add(f"nubes_postgres_user.{name}", postgres_id=world.seed_postgres(name), username="app", role="ddl_user")

    assert ["role must be app_user" in one for one in ours(world)] == [True]


def test_a_limit_counts_the_account_and_the_plan_and_an_adopted_instance_once(world):
    world.team_rules(one_rule("nubes_s3bucket", when="[{attribute: resource_name, like: a-*}]", limit="{max: 2}"))
    for name in ("a-1", "b-1"):
        world.cloud.seed("s3bucket", name, {"bucketName": name})
    world.cloud.seed("s3bucket", "a-draft", status="draft")
    world.bucket("a-1", adopt_existing_on_create=True)
    world.bucket("a-2")
    assert ours(world) == []
    assert "b-1" not in world.reads()

    world.bucket("a-3")
    assert ["comes to 3, over the team's limit of 2" in one for one in ours(world)] == [True]


def test_an_update_answers_only_for_what_it_changes_and_the_account_for_all(world):
    world.postgres()
    world.applied()
    world.team_rules(one_rule(require="[{attribute: cluster_configuration.disk, min: 50}]"))

    world.add("nubes_postgres.db", cluster_configuration={"cpu": 1000})
    assert ours(world) == []
    assert [(one.rule, one.severity) for one in world.account_findings()] == [("ours", "error")]
    world.add("nubes_postgres.db", cluster_configuration={"disk": 20})
    assert len(ours(world)) == 1


def test_a_value_that_is_unknown_or_hidden_is_not_checked(world):
    world.team_rules(one_rule("nubes_s3bucket", require="[{attribute: bucket_name, like: ours-*}]"))
    world.postgres()
    world.bucket(bucket_name=Ref("nubes_postgres.db"))
    (warning,) = unchecked(world.plan().diagnostics)
    assert "bucket_name of nubes_s3bucket is unknown" in warning.detail

    world.team_rules(one_rule("nubes_vapp", require="[{via: nsxt_uid, attribute: qos_profile, equals: fast}]"))
    world.cloud.seed("vc_vdc", "vdc")
    world.cloud.seed("vc_nsxt", "edge", {"qosProfile": "fast"})
    world.add("nubes_vapp.main", resource_name="vapp", vdc_uid="vdc", nsxt_uid="edge")
    assert ["hides qos_profile" in each.detail for each in unchecked(world.plan().diagnostics)] == [True]
    assert ours(world) == []


def test_a_team_rule_can_be_ignored(world):
    world.team_rules(one_rule(limit="{max: 0}"))
    world.postgres()
    assert len(ours(world)) == 1

    world.provider["ignore_findings"] = ["ours"]
    assert ours(world) == []


def requiring(condition, resource="nubes_postgres"):
    return one_rule(resource, require=f"[{{{condition}}}]")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", " is not a rule file"),
        ("rules: []", ":1: format: it is missing"),
        ("format: 2\nnew_key: 1", ":1: format: This release reads format 1, not 2"),
        ("format: 1\nrule: []", ":2: rule: there is no such key. Did you mean rules?"),
        ("format: 1\nrules: [\n", ":3: this is not valid YAML"),
        ("format: 1\nformat: 1", ":2: this is not valid YAML: the key format occurs twice"),
        ("format: 1\npublic_buckets: cdn-*", ":2: public_buckets: it must be a list"),
        ("format: 1\nrules: !!python/object/apply:os.getpid []", ":2: this is not valid YAML"),
        (one_rule(), ":3: rules[0]: This rule demands nothing"),
        (one_rule().replace("ours", "name-taken"), ":3: rules[0].id: A built-in rule has this id"),
        (one_rule().replace("ours", "Our Rule"), ":3: rules[0].id: An id has up to 80 lower-case"),
        (one_rule(""), ":4: rules[0].resources: The list is empty"),
        (one_rule(severity="fatal"), ':5: rules[0].severity: "fatal" is not one of'),
        (one_rule(limit="{max: many}"), ":5: rules[0].limit.max: it must be a whole number"),
        (one_rule(limit="{max: -1}"), ":5: rules[0].limit.max: The limit is below 0"),
        (one_rule(limit="{max: 1, sum_of: realm}"), ":5: rules[0].limit.sum_of: realm is not a number"),
        (one_rule("nubes_postgres_user", limit="{max: 1}"), ":5: rules[0].limit: Only instances can be counted"),
        (requiring("attribute: disk"), ':5: rules[0].require[0].attribute: nubes_postgres has no attribute "disk"'),
        (requiring("attribute: realm"), ":5: rules[0].require[0]: The condition tests nothing"),
        (requiring("attribute: realm, equal: a"), ":5: rules[0].require[0].equal: there is no such key"),
        (requiring("attribute: realm, one_of: []"), ":5: rules[0].require[0].one_of: The list is empty"),
        (requiring("attribute: realm, like: ~, set: true"), ":5: rules[0].require[0].like: The key has no value"),
        (requiring("attribute: realm, min: 1"), ":5: rules[0].require[0].min: realm is neither a number"),
        (requiring("attribute: cluster_configuration.disk, max: 1TB"), ':5: rules[0].require[0].max: "1TB" is'),
        (requiring("attribute: cluster_configuration.disk, min: 5, max: 4"), ":5: rules[0].require[0].min: min is"),
        (requiring("attribute: postgres_configuration.ssl_required, equals: yes"), ":5: rules[0].require[0].equals:"),
        (requiring("attribute: realm, via: s3, set: true"), ":5: rules[0].require[0].via: nubes_postgres has no"),
        (requiring("attribute: json_env, set: true", "nubes_nodejs"), ":5: rules[0].require[0].attribute: json_env"),
        (requiring("attribute: realm, via: json_env, set: true", "nubes_nodejs"), ":5: rules[0].require[0].of: Say"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_line_and_key(tmp_path, text, message):
    file = tmp_path / "team.yaml"
    file.write_text(text)

    with pytest.raises(SettingsError) as raised:
        chosen_rules(shipped_catalog(), file)

    assert raised.value.detail.startswith(f"{file}{message}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    file = tmp_path / "team.yaml"
    file.write_text(EXAMPLE.read_text(), encoding=encoding, newline="\r\n")

    loaded, expected = (chosen_rules(shipped_catalog(), path) for path in (file, EXAMPLE))

    assert [(one.id, one.about, one.watches) for one in loaded] == [
        (one.id, one.about, one.watches) for one in expected
    ]


def test_a_folder_of_files(tmp_path):
    with pytest.raises(SettingsError, match="cannot be read: No such file"):
        chosen_rules(shipped_catalog(), tmp_path / "absent.yaml")
    with pytest.raises(SettingsError, match=r"has no \.yaml file"):
        chosen_rules(shipped_catalog(), tmp_path)

    (tmp_path / "a.yaml").write_text(one_rule(limit="{max: 1}"))
    (tmp_path / "b.YML").write_text(one_rule(limit="{max: 1}").replace("ours", "theirs"))
    (tmp_path / "._a.yaml").write_bytes(b"\0\5\26\7")
    assert [rule.id for rule in chosen_rules(shipped_catalog(), tmp_path)][-2:] == ["ours", "theirs"]

    (tmp_path / "c.yml").write_text(one_rule(limit="{max: 2}"))
    with pytest.raises(SettingsError, match=r"c\.yml:3: rules\[0\]\.id: A rule of a\.yaml has this id"):
        chosen_rules(shipped_catalog(), tmp_path)


@pytest.mark.parametrize("written", ["WARNING", "Warning", '" warning "'])
def test_a_severity_is_read_in_any_case(tmp_path, written):
    (tmp_path / "team.yaml").write_text(one_rule(severity=written, limit="{max: 1}"))
    assert chosen_rules(shipped_catalog(), tmp_path)[-1].severity == "warning"


def test_a_no_break_space_is_kept_in_about_and_refused_in_a_condition(tmp_path):
    file = tmp_path / "team.yaml"
    file.write_text(one_rule(about="Up to 5\u00a0GB", limit="{max: 1}"), encoding="utf-8")
    assert chosen_rules(shipped_catalog(), file)[-1].about.split() == ["Up", "to", "5", "GB"]

    file.write_text(requiring("attribute: realm, like: \u00a0prod*"), encoding="utf-8")
    with pytest.raises(SettingsError, match=r"team\.yaml:5: there is a no-break space"):
        chosen_rules(shipped_catalog(), file)


def test_a_mistake_in_rules_from_a_pipe_is_named_with_its_line(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[one_rule()], daemon=True).start()
    with pytest.raises(SettingsError, match=r"pipe:3: rules\[0\]: This rule demands nothing"):
        chosen_rules(shipped_catalog(), pipe)
