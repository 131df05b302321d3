"""Short ways to write a configuration: block by block, or as a whole that a test edits step by step."""

from nubes.hcl.writing import Block, Expression, document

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


def resource(address, lifecycle=None, **arguments):
    """The text of a block. `address` has no `nubes_`."""
    type_name, label = address.split(".")
    prefix = "" if type_name == "terraform_data" else "nubes_"
    body = [arguments, lifecycle and Block("lifecycle", body=[lifecycle])]
    return document([Block("resource", [prefix + type_name, label], body)])


def import_block(address, import_id):
    return document([Block("import", body=[{"to": Expression(f"nubes_{address}"), "id": import_id}])])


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
        return Expression(f"terraform_data.{label}.output")

    def remove(self, address):
        attributes = self._resources.pop(address)
        self._write()
        return attributes

    def _write(self):
        self._workspace.write("\n".join(resource(address, **each) for address, each in self._resources.items()))
