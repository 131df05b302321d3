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
from nubes.tools.install.terraform import find_terraform
from tests.e2e.compatibility import surface
from tests.support import NUBES, Workspace, private_environment, run

HERE = Path(__file__).parent
RELEASES = HERE / "releases"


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


def record(target, folder):
    with opened(HERE / "sample", find_terraform(), folder) as (workspace, control):
        seed_sample(control)
        control.seed("postgres", "orders", {"backupConfiguration": {"s3Uid": "my-s3"}})
        control.next_job("hold", service="s3bucket")
        assert "unfinished create" in workspace.apply(ok=False).error
        control.finish_jobs()
        shutil.copytree(HERE / "sample", target, dirs_exist_ok=True)
        shutil.copy(workspace.path / "terraform.tfstate", target / "state.json")
        _write(target / "scenario.yaml", {"format": 1, "instances": [_seed(each) for each in control.instances()]})
        _write(target / "inventory.json", run([NUBES, "inventory", "--json"], folder, workspace.env).json())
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
