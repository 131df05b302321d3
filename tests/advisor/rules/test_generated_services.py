"""Random days in the life of a configuration with databases, queues, DNS and the other services.

The emulator is the judge in both directions: an apply that fails had a finding, and one that succeeds had no error but
a loss. The provider applies with no checks here, so that what it would refuse reaches the emulator too.
"""

import copy
import json
import os
import random

import pytest

from tests.advisor.rules import services as make
from tests.advisor.rules.world import access
from tests.support.standin import Ref, _dependencies

pytestmark = pytest.mark.slow

FIRST_SEED = int(os.environ.get("NUBES_FUZZ_SEED", "1"))
SEEDS = int(os.environ.get("NUBES_FUZZ_RULE_SEEDS", "24"))
# Each of these has found a gap.
KEPT_SEEDS = {5104, 5421, 5480, 9512}
DAYS = 6
ORDER = "missing-depends-on"
# With these as warnings, the order in which Terraform applies decides whether a job fails.
RACES = {"too-many-partitions", "value-not-unique"}


class Editor:
    """Edits the blocks of one family of services. Most values are sound, so that a configuration lives for days."""

    def __init__(self, world, dice):
        self.world, self.dice = world, dice

    def pick(self, *choices):
        return self.dice.choice(choices)

    def mostly(self, sound, *wrong):
        return self.pick(*wrong) if self.dice.random() < 0.15 else sound

    def parent(self, address, build):
        return Ref(address) if address in self.world.config else build()

    def sibling(self, kind, attribute, *names):
        """Names an item by reference or as text, with the order that Terraform needs. The item may not exist."""
        present = [name for name in names if f"nubes_{kind}.{name}" in self.world.config]
        name = self.mostly(self.pick(*present or names), *names)
        address = f"nubes_{kind}.{name}"
        if address not in self.world.config:
            return name, []
        return self.pick(name, Ref(address, attribute)), [address]

    def remove(self):
        """Takes a block out, with those that refer to it. One that only waits for it stays."""
        config = self.world.config
        gone = {self.pick(*config)} if config else set()
        for _ in config:
            gone |= {name for name, block in config.items() if gone & _dependencies(block | {"depends_on": ()})}
        self.world.remove(*gone)

    def postgres(self):
        world, stand = self.world, self.pick("db", "db", "other")
        server = self.parent(f"nubes_postgres.{stand}", lambda: world.postgres(stand))
        users = [f"{stand}app", f"{stand}ci"]
        match self.pick("user", "user", "database", "database", "tls", "access", "backup", "foreign"):
            case "user":
                name = self.mostly(self.pick(*users), "admin", "standby")
                make.user(world, name, server, role=self.mostly("ddl_user", "app_user"))
            case "database":
                owner, waits = self.sibling("postgres_user", "username", *users)
                make.database(world, owner, f"{stand}{self.pick('a', 'b')}", server, depends_on=waits)
            case "tls":
                mtls = {"type": self.pick("off", "auto"), "duration_ca": self.mostly(175200, 100)}
                tls = {"ssl_required": self.mostly(True, False)}
                world.add(server.address, mtls_configuration=mtls, postgres_configuration=tls)
            case "access":
                entry = self.mostly(self.pick("10.1.2.3/8", "::1"), "10.0.0.256", "office")
                world.add(server.address, access_configuration=access("internet", [entry]))
            case "backup":
                if server.address not in world.state:
                    world.add(server.address, backup_configuration=self.pick(None, make.BACKUP))
                world.add(f"nubes_postgres_backup.{stand}", postgres_id=server)
            case "foreign":
                self.foreign(server, "user", "username", {"username": self.pick(*users), "role": "ddl_user"})

    def foreign(self, parent, kind, key, params):
        """Somebody makes an item in the personal cabinet."""
        if saved := self.world.state.get(parent.address):
            instance = self.world.cloud.instance(saved.attributes["id"])
            if instance.status == "running" and params[key] not in instance.subresources.get(kind, {}):
                self.world.cloud.add_subresource(instance.uid, kind, params)

    def sql(self):
        world, service = self.world, self.pick("mariadb", "mariadb", "clickhouse")
        build = getattr(make, service)
        server = self.parent(f"nubes_{service}.{service[:5]}", lambda: build(world))
        match self.pick("database", "database", "user", "size"):
            case "database":
                make.sql_database(world, service, server, self.mostly(self.pick("shop", "blog"), "sys"))
            case "user":
                granted = self.dice.sample(["shop", "blog"], self.pick(0, 1, 1, 2))
                make.sql_user(world, service, server, granted, self.mostly("app", "root"))
            case "size":
                autoscale = {"enabled": self.pick(True, False), "quota": self.pick(30, 100)}
                build(world, cluster_configuration={"disk": self.pick(10, 20, 50)}, autoscale_configuration=autoscale)

    def kafka(self):
        world = self.world
        cluster = self.parent("nubes_kafka.events", lambda: make.kafka(world, self.pick(1, 3)))
        match self.pick("topic", "topic", "topic", "user", "brokers", "foreign"):
            case "topic":
                sizes = {"partitions": self.pick(3, 40, 70, 120), "replicas": self.mostly(1, 2, 3)}
                make.topic(world, cluster, self.pick("a", "b", "c"), **sizes)
            case "user":
                make.kafka_user(world, cluster, self.mostly(self.pick("a", "*"), "a*"))
            case "brokers":
                make.kafka(world, self.pick(1, 3))
            case "foreign":
                self.foreign(cluster, "topic", "nameTopic", {"nameTopic": "c", "partitions": 50, "replicas": 1})

    def dns(self):
        world, stand = self.world, self.pick("zone", "zone", "other")
        name = self.mostly(f"{stand}.example.com", "zone.example.com")
        zone = self.parent(f"nubes_zones_v2.{stand}", lambda: make.zone(world, stand, zone_name=name))
        values = {
            "A": "192.0.2.1",
            "AAAA": "2001:db8::1",
            "MX": "10 mx.example.com",
            "TXT": "a b",
            "CNAME": "a.example",
        }
        label = self.pick("a", "b", "c")
        record_type = dict(zip("abc", self.dice.sample(sorted(values), 3), strict=True))[label]
        value = self.mostly(values[record_type], *values.values())
        if self.pick(True, False):
            make.record(world, zone, record_type, value, stand + label)
        elif f"nubes_dnsrecord.{stand}{label}" not in world.config:
            written = {"record_name": self.mostly(label, "a"), "record_type": record_type, "record_input": value}
            make.dns_record(world, zone, stand + label, **written)

    def secrets(self):
        world = self.world
        if self.pick(True, False):
            store = self.parent("nubes_k8s_openbao.bao", lambda: make.openbao(world, **self.pick({}, make.DELETE)))
            make.engine(world, store, self.pick("app", "ci"))
            engine, waits = self.sibling("k8s_openbao_kv", "kv_name", "app", "ci")
            make.secret(world, store, engine, secret_data=self.mostly('{"a": "swordfish"}', "{}"), depends_on=waits)
            return
        models = self.parent("nubes_llm_ai.models", lambda: make.llm(world))
        if self.pick(True, False):
            make.team(world, models, self.pick("backend", "web"), rpm_limit=self.pick(30, 60, 100))
        if self.pick(True, False):
            team, waits = self.sibling("llm_ai_team", "team_name", "backend", "web")
            make.api_key(world, models, team, rpm_limit=self.pick(10, 30, 50, 80), depends_on=waits)

    def status(self):
        world, state = self.world, self.pick("running", "running", "suspended", None)
        match self.pick("queue", "app", "cache", "elsewhere"):
            case "queue":
                make.rabbitmq(world, desired_state=state, cluster_configuration={"replicas": self.pick(1, 3)})
            case "app":
                git = self.mostly("https://git.example.com/a.git", "git@git.example.com:a.git")
                written = {"app_configuration": {"git_path": git}, "desired_state": state} | make.DELETE
                make.instance(world, "flask", "site", written, {})
            case "cache":
                make.redis(world, desired_state=state, cluster_configuration={"disk": self.pick(10, 20)})
            case "elsewhere":
                if saved := world.state.get("nubes_redis.cache"):
                    world.cloud.change(saved.attributes["id"], status="suspended")


FAMILIES = (Editor.postgres, Editor.sql, Editor.kafka, Editor.dns, Editor.secrets, Editor.status)


@pytest.mark.parametrize("seed", sorted({*range(FIRST_SEED, FIRST_SEED + SEEDS), *KEPT_SEEDS}))
def test_an_apply_fails_only_after_a_finding_and_always_after_an_error(world, seed):
    dice = random.Random(seed)
    editor, family = Editor(world, dice), FAMILIES[seed % len(FAMILIES)]
    for day in range(DAYS):
        clear_leftovers(world)
        sound = copy.deepcopy(world.config)
        for _ in range(dice.randint(1, 3)):
            (Editor.remove if day and dice.random() < 0.2 else family)(editor)
        with world.unguarded():
            is_planned = world.plan().ok
        if not is_planned:  # such as a change of a create-only value
            world.config = sound
            continue

        at_plan, found = world.plan(), [one for one in world.advice() if not one.is_loss]
        with world.unguarded():
            run = world.apply()

        story = f"day {day}: {run.changes}\n{json.dumps(world.config, default=str, indent=1)}\n{run}"
        assert "bug in the provider" not in at_plan, str(at_plan)
        if run.ok:
            # Without an order, the stand-in may take the right one by chance.
            assert [one.text for one in found if one.severity == "error" and one.rule != ORDER] == [], story
            assert at_plan.ok, str(at_plan)
            if any(one.rule == ORDER for one in found):
                return  # the state now lacks that order, and no rule checks the order of two deletes
            continue
        # As in Terraform, the error of a delete has no address.
        failed = [error.address or error.summary.split()[0] for error in run.errors]
        assert [address for address in failed if not is_foretold(address, found)] == [], story
        world.config = sound
        clear_leftovers(world)
        with world.unguarded():
            if not world.apply().ok:
                return


def is_foretold(address, found):
    """Whether a finding names the resource. One stands for all topics of a full cluster, or records of one name."""
    shared = {"nubes_kafka_topic": "too-many-partitions", "nubes_dnsrecord": "value-not-unique"}
    return any(
        address in one or one.rule == shared.get(address.partition(".")[0])
        for one in found
        if one.severity == "error" or one.rule in RACES
    )


def clear_leftovers(world):
    """Removes frozen instances and failed creates, whose names would make every later day fail in the same way."""
    for address, saved in list(world.state.items()):
        if saved.tainted:
            world.forget(address)
    managed = {saved.attributes["id"] for saved in world.state.values()}
    for instance in world.cloud.instances():
        if instance.uid not in managed and instance.name not in ("my-org", "my-s3"):
            world.cloud.delete(instance.uid, erase=True)
