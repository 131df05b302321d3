"""The real provider and the emulator in one process, and the configurations that the tests of the rules share."""

import asyncio
import contextlib
import functools
import json
import re
from dataclasses import dataclass

from msgspec.structs import replace

from nubes.advisor.cloud import Cloud
from nubes.advisor.engine import Engine
from nubes.advisor.invocations import SERVICE_OPERATION, Invocation
from nubes.advisor.order import Order
from nubes.advisor.resources import Resource, written_in
from nubes.advisor.rule_selection import chosen_rules
from nubes.advisor.snapshot import Snapshot
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.catalog.catalog import Catalog
from nubes.common.settings import Settings
from nubes.emulator.sample import IP_SPACE
from nubes.emulator.transport import EmulatorTransport
from nubes.hcl.dependencies import Dependencies
from tests.support.standin import Ref, StandIn, _dependencies, shipped_catalog

REALM, OTHER_REALM = "k8s-4-ext-nubes-ru", "k8s-example-2"
VDC, EDGE, CLUSTER = "nubes_vc_vdc.main", "nubes_vc_nsxt.main", "nubes_k8s_sthutrval_cluster.main"
ALLOCATION, SNAT = "nubes_vc_org_ip_allocation.main", "nubes_vc_nsxt_snat.main"
VAPP, VM = "nubes_vapp.main", "nubes_vc_vm_v3.main"


@dataclass(frozen=True)
class Said:
    rule: str
    severity: str
    text: str
    fixes: tuple = ()
    is_loss: bool = False

    def __contains__(self, words):
        return words in self.text


def findings(diagnostics):
    """Those that are findings, and not "not checked"."""
    texts = (f"{each.summary}\n{each.detail}" for each in diagnostics)
    matches = (re.search(r"rule: (\S+)\n  severity: (\w+) \[CONFIDENCE: \d+%\]", text) for text in texts)
    return [Said(*match.groups(), match.string) for match in matches if match]


def unchecked(diagnostics):
    return [each for each in diagnostics if "not checked" in f"{each.summary} {each.detail}"]


def summaries(diagnostics):
    return [each for each in diagnostics if each.summary == "What is already in the Nubes account"]


@functools.cache
def catalog_without_checks():
    return Catalog(replace(service, checks=()) for service in shipped_catalog().services.values())


class World(StandIn):
    def __init__(self, folder):
        # The emulator is the judge of the checks, so it must not know them.
        super().__init__({"preflight": "warn"}, catalog=catalog_without_checks())
        self.folder = folder
        self.cloud.seed("vc_org", "my-org")
        self.cloud.seed("s3", "my-s3")

    def add(self, address, **arguments):
        """Adds a resource to the configuration, or changes some of its arguments. None takes one out."""
        merged = self.config.get(address, {}) | arguments
        self.config[address] = {name: value for name, value in merged.items() if value is not None}
        return Ref(address)

    def remove(self, *addresses):
        for address in addresses:
            del self.config[address]
        for written in self.config.values():
            written["depends_on"] = [other for other in written.get("depends_on", ()) if other not in addresses]

    def applied(self):
        run = self.apply()
        assert run.ok, str(run)
        self.cloud.clear_logs()
        return run

    def findings(self):
        run = self.plan()
        assert "bug in the provider" not in str(run).lower(), str(run)
        assert run.ok, str(run)
        return findings(run.diagnostics)

    def account_findings(self):
        """As `nubes advise` has them with no plan."""
        return self._reviewed(Engine.review_account)

    def advice(self):
        """As `nubes advise` has them for the plan."""
        with self.unguarded():
            run = self.plan()
        assert run.ok, str(run)
        planned = {address: self._as_resource(run.plan, address) for address in run.plan.planned}
        dependencies = Dependencies(lambda address: _dependencies(self.config.get(address, {})))
        for address, resource in planned.items():
            resource.order = Order(dependencies, address) if address in self.config else None
            for name, value in self.config.get(address, {}).items():
                members = value.values() if isinstance(value, dict) else [value]
                if linked := [planned[member.address] for member in members if isinstance(member, Ref)]:
                    resource.links[name] = linked
        invocations = [one for one in planned.values() if isinstance(one, Invocation)]
        resources = [one for one in planned.values() if one not in invocations]
        return self._reviewed(Engine.review_plan, resources, invocations)

    @contextlib.contextmanager
    def unguarded(self):
        """A provider with no findings and none of the catalogue's checks, so that only the emulator can refuse."""
        before = self.catalog, self.provider
        self.catalog, self.provider = catalog_without_checks(), self.provider | {"preflight": "off"}
        try:
            yield
        finally:
            self.catalog, self.provider = before

    def repair(self, said):
        """Makes the edits of a finding in the configuration."""
        assert said.fixes, said.text
        for fix in said.fixes:
            block = self.config[fix.resource.address]
            *outer, name = fix.attribute
            block = block.setdefault(outer[0], {}) if outer else block
            if not fix.inside:
                block[name] = fix.value
                continue
            inner = whole = json.loads(block[name])
            for step in fix.inside[:-1]:
                inner = inner[step]
            inner[fix.inside[-1]] = fix.value
            block[name] = json.dumps(whole)

    def _as_resource(self, plan, address):
        after, saved = plan.planned[address].state, plan.priors[address]
        if address.startswith("nubes_service_operation."):
            return Invocation(resource_type=SERVICE_OPERATION, change_type="invoke", attributes=after, address=address)
        resource_type = self.catalog.resource_types[address.partition(".")[0]]
        return Resource.planned(
            resource_type,
            saved and saved.attributes,
            after,
            written=after and written_in(resource_type, self.config[address]),
            address=address,
            replacing=plan.actions.get(address) == "replace",
        )

    def _reviewed(self, review, resources=(), invocations=()):
        async def run():
            arguments = Settings(self.provider, {})
            network = EmulatorTransport(self.emulator, asyncio.sleep)
            async with Client(Connection.from_settings(arguments), clock=self.clock, network=network) as client:
                cloud = Cloud(lambda: client, arguments)
                snapshot = Snapshot(self.catalog, cloud, resources, complete=True, invocations=invocations)
                return await review(Engine(snapshot, chosen_rules(self.catalog, arguments.rules_path)))

        found = self.clock.run(run())
        self.skipped = [one for one in found if not one.checked]
        assert resources or [one.message.detail for one in self.skipped] == []
        return [
            Said(one.rule, one.severity, f"{one.resource.label}: {one.as_diagnostic()}", one.fixes, one.is_loss)
            for one in found
            if one.checked
        ]

    def reads(self):
        """The names of the instances that were read, once for each request."""
        paths = (re.fullmatch(r"/instances/([^/]+)", each.path) for each in self.cloud.requests())
        return sorted(self.cloud.instance(match[1]).name for match in paths if match)

    def listings(self):
        return sum(each.path == "/instances" and each.query.get("page") == "1" for each in self.cloud.requests())

    def network(self, addresses=3):
        """A vDC, an Edge with its balancer, external addresses and SNAT."""
        vdc = self.add(
            VDC,
            resource_name="vdc",
            organization_uid="my-org",
            provider_vdc="pvdc-2.8",
            network_provider="network",
            cpu_allocated=16,
            mem_allocated=32,
            storage_config=json.dumps([{"name": "SSD", "size": 300}]),
        )
        edge = self.add(EDGE, resource_name="edge", vdc_uid=vdc, need_enable_avi=True, virtual_services_count=3)
        self.add(ALLOCATION, organization="my-org", vip_configure=allocation(addresses), depends_on=[EDGE])
        self.add(SNAT, nsxt_uid=edge, ip_space_name=IP_SPACE, depends_on=[ALLOCATION])

    def stand(self):
        self.network()
        self.cluster()

    def cluster(self, name="main", vdc=Ref(VDC), edge=Ref(EDGE)):  # noqa: B008
        return self.add(
            f"nubes_k8s_sthutrval_cluster.{name}",
            resource_name=f"{name}-cluster",
            startup_configuration={"vdc_uid": vdc, "nsxt_uid": edge},
            control_plane_configuration={"sizing_policy": "4cpu-8gb"},
            worker_configuration=workers(2),
            access_configuration={"access_ip_list_api": '["203.0.113.0/24"]'},
            depends_on=[SNAT] if SNAT in self.config else [],
        )

    def machine(self, name="main", **arguments):
        vapp = self.add(VAPP, resource_name="vapp", vapp_name="machines", vdc_uid=Ref(VDC), nsxt_uid=Ref(EDGE))
        written = {
            "resource_name": f"{name}-vm",
            "vapp_uid": vapp,
            "vm_name": f"{name}01",
            "image_vm": "Ubuntu_22-20G",
            "ip_space_name": "no-needed",
            "user_public_key": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample",
            "access_port_list": '[{"port": "443", "type": "tcp"}]',
            "suspend_on_destroy": False,
            "keep_on_destroy": False,
            "depends_on": [SNAT],
        }
        return self.add(f"nubes_vc_vm_v3.{name}", **written | arguments)

    def bucket(self, name="files", **arguments):
        written = {"resource_name": name, "bucket_name": name, "s3_user_uid": "my-s3"}
        return self.add(f"nubes_s3bucket.{name}", **written | arguments)

    def postgres(self, name="db", realm=REALM, **arguments):
        written = {
            "resource_name": name,
            "startup_configuration": {"resource_realm": realm},
            "access_configuration": access(),
            "backup_configuration": {"s3_uid": "my-s3"},
        }
        return self.add(f"nubes_postgres.{name}", **written | arguments)

    def app(self, name="app", realm=REALM, **arguments):
        written = {
            "resource_name": name,
            "startup_configuration": {"resource_realm": realm},
            "access_configuration": {"domain": name},
            "app_configuration": {"git_path": "https://git.example.com/app.git"},
        }
        return self.add(f"nubes_nodejs.{name}", **written | arguments)

    def nextcloud(self):
        postgres = self.postgres(postgres_configuration={"ssl_required": False})
        redis = self.add("nubes_redis.cache", resource_name="cache", access_configuration=access())
        startup = {"psql_uid": postgres, "redis_uid": redis}
        return self.add("nubes_nextcloud.main", resource_name="cloud", startup_configuration=startup)

    def seed_postgres(self, name="db", realm=REALM, **params):
        closed = {"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}
        base = {
            "startupConfiguration": {"resourceRealm": realm},
            "accessConfiguration": closed,
            "backupConfiguration": {"s3Uid": "my-s3"},
        }
        return self.cloud.seed("postgres", name, base | params)

    def team_rules(self, text):
        file = self.folder / "rules.yaml"
        file.write_text(text, encoding="utf-8")
        self.provider["rules_path"] = str(file)
        return file


def allocation(count, space=IP_SPACE):
    return json.dumps([{"name": space, "count": str(count)}])


def workers(count, **more):
    return json.dumps([{"groupName": "workers", "sizingPolicy": "4cpu-8gb", "sizingDisk": 50, "count": count} | more])


def access(space="no-needed", allowed=None):
    lists = {} if allowed is None else {"master_access_list": json.dumps(allowed)}
    return {"master_ip_space": space, "slave_ip_space": "no-needed"} | lists


def environment(database_uid):
    return json.dumps({"PGHOST": f"master.{database_uid}.svc.cluster.local"})
