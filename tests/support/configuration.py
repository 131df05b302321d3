"""A configuration that a test edits step by step, and ways to read what came of it."""

import json

NO_ADDRESSES = {"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}
# The least that each of these services takes.
REDIS = {"access_configuration": NO_ADDRESSES}
POSTGRES = {"access_configuration": NO_ADDRESSES, "backup_configuration": {"s3_uid": "my-s3"}}
NODEJS = {"app_configuration": {"git_path": "https://git.example.com/app.git"}}
VDC = {
    "organization_uid": "my-org",
    "provider_vdc": "example-pvdc-2.8",
    "network_provider": "example-network",
    "storage_config": '[{"name": "SSD", "size": 500}]',
}
VM = {
    "vapp_uid": "my-vapp",
    "ip_space_name": "no-needed",
    "image_vm": "Ubuntu_22-20G",
    "user_public_key": "ssh-ed25519 AAAA",
    "access_port_list": '[{"port": "443", "type": "tcp"}]',
}
DELETE = {"suspend_on_destroy": False, "keep_on_destroy": False}


class Code(str):
    """An HCL expression, where a plain string would be quoted."""


def hcl(value):
    if isinstance(value, Code):
        return value
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {hcl(member)}" for key, member in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


class Config:
    """Addresses leave out `nubes_`. Each edit rewrites main.tf."""

    def __init__(self, workspace):
        self._workspace = workspace
        self._resources = {}
        self._write()

    def instance(self, address, base=None, **attributes):
        """Its name in the cloud is its label."""
        self.set(address, **{"resource_name": address.partition(".")[2], **(base or {}), **attributes})

    def set(self, address, **attributes):
        """None takes an attribute out."""
        merged = self._resources.get(address, {}) | attributes
        self._resources[address] = {name: value for name, value in merged.items() if value is not None}
        self._write()

    def later(self, label, value):
        """An expression that gives `value`, but only at apply."""
        self.set(f"terraform_data.{label}", input=value)
        return Code(f"terraform_data.{label}.output")

    def remove(self, address):
        attributes = self._resources.pop(address)
        self._write()
        return attributes

    def _write(self):
        blocks = []
        for address, attributes in self._resources.items():
            type_name, label = address.split(".")
            prefix = "" if type_name == "terraform_data" else "nubes_"
            lines = [
                f"  {name} {hcl(value)}" if name == "lifecycle" else f"  {name} = {hcl(value)}"
                for name, value in attributes.items()
            ]
            blocks.append("\n".join([f'resource "{prefix}{type_name}" "{label}" {{', *lines, "}", ""]))
        self._workspace.write("\n".join(blocks))


def about(diagnostics, name, words=""):
    """The one diagnostic that has this name in its summary, and these words anywhere.

    Terraform plans again during apply, so it may give the same one twice.
    """
    found = list({each for each in diagnostics if f'"{name}"' in each.summary and words in each})
    assert len(found) == 1, f"{name}, {words!r}:\n" + "\n\n".join(map(str, diagnostics))
    return found[0]


def facts(diagnostic):
    """The `key: value` lines of a message."""
    lines = (line.strip().partition(": ") for line in diagnostic.detail.splitlines())
    return {key: value for key, colon, value in lines if colon and key.isidentifier()}


def jobs(cloud):
    """The operations since the last call, by the name of their instance."""
    found = {}
    for job in cloud.control.jobs():
        found.setdefault(job.instance, []).append(job.operation)
    cloud.control.clear_logs()
    return found


def sent(cloud, name, operation="modify"):
    (job,) = cloud.control.jobs(name, operation=operation)
    return job.params


def writes(cloud):
    return [(each.method, each.path) for each in cloud.control.requests(writes_only=True)]


def statuses(cloud):
    return {each.name: each.status for each in cloud.control.instances(deleted=True) if not each.name.startswith("my-")}


def planned(plan, address):
    """One resource's change in `show -json`."""
    return next(each["change"] for each in plan["resource_changes"] if each["address"] == f"nubes_{address}")
