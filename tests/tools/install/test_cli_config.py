import json
from pathlib import Path

import pytest

from nubes.tools.install import cli_config, mirror

ADDRESS = mirror.Address.parse(mirror.DEFAULT_ADDRESS)
OURS = 'filesystem_mirror {\n  path = "MIRROR"\n}\n'
NETWORK = 'network_mirror {\n  url = "https://mirror.example/"\n  include = ["registry.terraform.io/*/*"]\n}\n'
HIDES, ASKS, OVERRIDES = "which hides", "ask the network", "dev_overrides"


def installation(body):
    return f"provider_installation {{\n{body}}}\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('plugin_cache_dir = "/cache"\n', []),
        ("# provider_installation {\n/* direct {} */\n", []),
        (installation(OURS), []),
        (installation(OURS + NETWORK), []),
        (installation(OURS + "direct {}\n"), [ASKS]),
        (installation(OURS + 'direct {\n  exclude = [\n    "a/b", # why\n    "terraform.local/*/*",\n  ]\n}\n'), []),
        (installation(NETWORK + 'direct {\n  exclude = ["registry.terraform.io/*/*"]\n}\n'), [HIDES, ASKS]),
        (installation('filesystem_mirror {\n  path = "MIRROR"\n  include = ["hashicorp/*"]\n}\n'), [HIDES]),
        (installation('filesystem_mirror {\n  path = "/elsewhere"\n}\n'), [HIDES]),
        (installation(f'dev_overrides {{\n  "{ADDRESS}" = "/bin"\n}}\n' + OURS), [OVERRIDES]),
        (json.dumps({"provider_installation": [{"filesystem_mirror": [{"path": "MIRROR"}], "direct": [{}]}]}), [ASKS]),
    ],
)
def test_obstacles(home, saved, text, expected):
    (home / ".terraformrc").write_bytes(saved(text.replace("MIRROR", str(mirror.default_folder()))).encode())
    found = cli_config.obstacles(mirror.default_folder(), ADDRESS)
    assert len(found) == len(expected)
    assert all(words in str(obstacle) for words, obstacle in zip(expected, found, strict=True))


def test_the_variable_replaces_the_usual_files(home, monkeypatch):
    (home / ".tofurc").write_text(installation(NETWORK))
    assert ".tofurc" in str(cli_config.obstacles(mirror.default_folder(), ADDRESS)[0])
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(home / "absent"))
    assert cli_config.obstacles(mirror.default_folder(), ADDRESS) == []


@pytest.mark.parametrize(
    ("platform", "variables", "folder", "is_searched"),
    [
        ("linux", {}, "~/.local/share/terraform/plugins", True),
        ("linux", {}, "/usr/local/share/terraform/plugins", True),
        ("linux", {"XDG_DATA_HOME": "/data"}, "/data/terraform/plugins", True),
        ("linux", {"XDG_DATA_HOME": "/data"}, "~/.local/share/terraform/plugins", False),
        ("linux", {"XDG_DATA_DIRS": "/one:/two"}, "/two/terraform/plugins", True),
        ("darwin", {}, "~/Library/Application Support/io.terraform/plugins", True),
        ("darwin", {}, "~/.local/share/terraform/plugins", False),
    ],
)
def test_each_folder_that_terraform_searches_needs_no_configuration(
    monkeypatch, platform, variables, folder, is_searched
):
    monkeypatch.setattr("sys.platform", platform)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    path = Path(folder).expanduser()
    assert (cli_config.obstacles(path, ADDRESS) == []) is is_searched
    assert (path.resolve() in cli_config.mirror_folders()) is is_searched


def test_installed_reports_what_each_launcher_would_start(home, monkeypatch):
    plugin = mirror.find_plugin()
    mirror.install(home, ADDRESS, "1.0.0", plugin)
    mirror.install(home, ADDRESS, "2.0.0", home / "gone")
    monkeypatch.setenv("PATH", str(home))
    found = {entry.version: entry.plugin for entry in mirror.installed(home)}
    assert found == {"1.0.0": plugin, "2.0.0": None}


def test_a_configuration_over_the_limit_is_named_and_not_read(home):
    (home / ".terraformrc").write_text(installation(OURS) + "#" * 2**20)
    (obstacle,) = cli_config.obstacles(home / "mirror", ADDRESS)
    assert ".terraformrc: it is larger than 1 MiB" in str(obstacle)
    assert mirror.default_folder().resolve() in cli_config.mirror_folders()
