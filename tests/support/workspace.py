"""A folder of .tf files, and the real Terraform CLI to run in it."""

import json
import os
import textwrap

from nubes.tools.install.mirror import DEFAULT_ADDRESS
from tests.support.process import Running

# Without bytecode, each launch of the plugin would compile all its imports again.
_NOT_INHERITED = ("NUBES_", "TF_", "TOFU_", "TERRAFORM_", "XDG_", "AWS_", "OPENAI_", "PYTHONDONTWRITEBYTECODE")
_COLOR_SWITCHES = ("FORCE_COLOR", "PY_COLORS", "GITHUB_ACTIONS")
_PLAN_OPTIONS = ("-var=", "-var-file=", "-target=", "-parallelism=")


def private_environment(home, mirror=None):
    """An environment with none of the user's settings. With `mirror`, providers come from that folder alone."""
    home.mkdir(parents=True, exist_ok=True)
    env = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith(_NOT_INHERITED) or name in _COLOR_SWITCHES or name.lower().endswith("_proxy"))
    }
    env |= {"HOME": str(home), "CHECKPOINT_DISABLE": "1", "NO_COLOR": "1", "COLUMNS": "200"}
    if mirror:
        config = home / "cli.tfrc"
        config.write_text(f'provider_installation {{\n  filesystem_mirror {{\n    path = "{mirror}"\n  }}\n}}\n')
        env["TF_CLI_CONFIG_FILE"] = str(config)
    return env


class Workspace:
    """Each command asserts success, or failure with ok=False, or neither with ok=None. `env=` adds variables."""

    def __init__(self, binary, path, env, source=DEFAULT_ADDRESS):
        path.mkdir(parents=True, exist_ok=True)
        self.binary = binary
        self.path = path
        self.env = env
        self._source = source
        self._initialised = False
        self._started = []

    def write(self, hcl, name="main.tf"):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(hcl), encoding="utf-8")
        return file

    def init(self, *args, **options):
        """The first command runs this by itself. It adds `required_providers` if no file has that."""
        if not any(b"required_providers" in file.read_bytes() for file in self.path.glob("*.tf")):
            provider = f'{self._source.rpartition("/")[2]} = {{ source = "{self._source}" }}'
            self.write(f"terraform {{\n  required_providers {{\n    {provider}\n  }}\n}}\n", "required_providers.tf")
        return self.run("init", "-no-color", *args, **options)

    def validate(self, **options):
        return self.run("validate", "-json", **options)

    def plan(self, *args, **options):
        return self.run("plan", "-json", *args, **options)

    def plan_json(self, *args, **options):
        """Save a plan as `tfplan`, and return what `show -json` makes of it."""
        self.plan("-out=tfplan", *args, **options)
        return self.run("show", "-json", "tfplan").json()

    def apply(self, *args, ok=True, converges=True, env=None):
        """After a success, assert that the next plan is empty, unless `converges` is False."""
        result = self.run("apply", "-json", "-auto-approve", *args, ok=ok, env=env)
        if converges and result.code == 0:
            self.assert_no_changes(*(arg for arg in args if arg.startswith(_PLAN_OPTIONS)), env=env)
        return result

    def assert_no_changes(self, *args, env=None):
        result = self.run("plan", "-no-color", "-detailed-exitcode", *args, ok=None, env=env)
        assert result.code == 0, f"the plan is not empty: {result}"
        return result

    def destroy(self, *args, **options):
        return self.run("destroy", "-json", "-auto-approve", *args, **options)

    def run(self, *args, ok=True, env=None):
        return self.start(*args, env=env).wait(ok)

    def start(self, *args, env=None):
        if args[0] == "init":
            self._initialised = True
        elif not self._initialised:
            self.init()
        running = Running([self.binary, *args], self.path, {"TF_INPUT": "0", **self.env, **(env or {})})
        self._started.append(running)
        return running

    def state(self):
        """Address to the instance as the state file has it, with `attributes`, `status` and `private`."""
        instances = {}
        for resource in self._state_file().get("resources", []):
            kind = "data" if resource["mode"] == "data" else None
            address = ".".join(filter(None, [resource.get("module"), kind, resource["type"], resource["name"]]))
            for instance in resource["instances"]:
                index = f"[{json.dumps(instance['index_key'], ensure_ascii=False)}]" if "index_key" in instance else ""
                # Terraform writes these in any order.
                instance.get("sensitive_attributes", []).sort(key=json.dumps)
                instances[address + index] = instance
        return instances

    def resource(self, address):
        return self.state()[address]["attributes"]

    def outputs(self):
        return {name: output["value"] for name, output in self._state_file().get("outputs", {}).items()}

    def close(self):
        for running in self._started:
            running.close()

    def _state_file(self):
        file = self.path / "terraform.tfstate"
        return json.loads(file.read_bytes() or "{}") if file.exists() else {}
