"""Records what this version promises. Never run it for a released version.

python -m tests.e2e.compatibility.record
"""

import json
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from nubes import __version__
from nubes.catalog.catalog import load_catalog
from nubes.emulator.sample import seed_sample
from nubes.emulator.server import serve_in_thread
from nubes.tools.install.terraform import fetch_terraform
from tests.e2e.compatibility import surface
from tests.support import NUBES, Workspace, private_environment, run

HERE = Path(__file__).parent
RELEASES = HERE / "releases"
JSON_COMMANDS = {
    "inventory": ["inventory", "--json"],
    "advise-schema": ["advise", "--schema"],
    "jobs": ["jobs", "--json"],
}


@contextmanager
def opened(source, binary, folder):
    """A copy of the files in `source`, and an empty cloud that knows their own service."""
    shutil.copytree(source, folder / "work")
    own_service = folder / "work" / "widget.yaml"
    with serve_in_thread(catalog=load_catalog([own_service])) as cloud:
        env = private_environment(folder / "home", folder / "mirror")
        env |= {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "NUBES_CATALOG_PATH": str(own_service)}
        run([NUBES, "install", "--dir", folder / "mirror"], folder, env)
        yield Workspace(binary, folder / "work", env), cloud.control


def printed_json(workspace, name):
    return run([NUBES, *JSON_COMMANDS[name]], workspace.path, workspace.env).json()


def record(target, folder):
    with opened(HERE / "sample", fetch_terraform(surface.TERRAFORM), folder) as (workspace, control):
        seed_sample(control)
        control.seed("postgres", "orders", {"backupConfiguration": {"s3Uid": "my-s3"}})
        control.next_job("hold", service="s3bucket")
        failed = workspace.apply(ok=False)
        assert "timed out" in failed.error, failed
        assert workspace.resource("nubes_s3bucket.unfinished")["unfinished_create"]
        control.finish_jobs()
        shutil.copytree(HERE / "sample", target, dirs_exist_ok=True)
        shutil.copy(workspace.path / "terraform.tfstate", target / "state.json")
        _write(target / "scenario.yaml", {"format": 1, "instances": [_seed(each) for each in control.instances()]})
        for name in JSON_COMMANDS:
            _write(target / f"{name}.json", printed_json(workspace, name))
        _write(target / "surface.json", {"commands": surface.commands(), "schemas": surface.schemas(workspace)})


def _seed(instance):
    """The platform adds `userName` by itself, so a scenario cannot set it."""
    items = {kind: list(by_key.values()) for kind, by_key in instance.subresources.items()}
    seed = {"service": instance.service, "name": instance.name, "uid": instance.uid, "subresources": items}
    return seed | {"params": {code: value for code, value in instance.params.items() if code != "userName"}}


def _write(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(RELEASES / __version__, Path(temporary))
