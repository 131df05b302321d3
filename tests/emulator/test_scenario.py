import re
from pathlib import Path

import pytest

from nubes.emulator.control import CONTROLS
from nubes.emulator.errors import ControlError
from nubes.emulator.faults import EVENT_KINDS, REPLY_KINDS
from nubes.emulator.rules import RULES
from nubes.emulator.scenario import apply_scenario, find_scenario
from nubes.emulator.switches import SWITCHES

MANUAL = (Path(__file__).parents[2] / "docs/reference/emulator.md").read_text()
EXAMPLE = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]


def load(control, tmp_path, content):
    (path := tmp_path / "scenario.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    apply_scenario(control, path)


@pytest.mark.parametrize(
    "content",
    [EXAMPLE, "\ufeff" + EXAMPLE.replace("\n", "\r\n").rstrip(), EXAMPLE.encode("utf-16")],
    ids=["clean", "windows", "utf-16"],
)
def test_the_manuals_example_works(api, control, tmp_path, content):
    load(control, tmp_path, content)
    database = control.instance("orders-db")
    assert database.params["backupConfiguration"]["s3Uid"] == control.instance("backups").uid
    assert list(database.subresources["user"]) == ["app"]
    assert control.switches()["deleted_names"] == "held"
    assert api.post(f"/instanceOperations/{api.open(database.uid, 'restart')}/run").status_code == 504
    assert control.instance("orders-db").busy


def test_scalars_stay_as_they_were_typed(control, tmp_path):
    load(control, tmp_path, """
format: 1
instances:
- {service: clickhouse, name: 2026, params: {clickhouseConfiguration: {version: 25.10}}}
- {service: 90, name: no, params: {postgresConf: {log_connections: on}}}
jobs: [{fate: refuse, text: 503}]
""")  # fmt: skip
    assert control.instance("2026").params["clickhouseConfiguration"]["version"] == "25.10"
    assert control.instance("no").params["postgresConf"]["log_connections"] == "on"


def test_a_value_keeps_its_tabs_and_no_break_spaces(control, tmp_path):
    load(control, tmp_path, "format: 1\ninstances: [{service: 1, name: a\u00a0b, params: {bodymessage: c\td}}]")
    assert control.instance("a\u00a0b").params["bodymessage"] == "c\td"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "this is no scenario"),
        ("faults: []", "format: it is missing"),
        ("format: 2\nnew: 1", "reads format 1, not 2"),
        ("format: 1\nfault: []", "Did you mean faults"),
        ("format: 1\nfaults: []\nfaults: []", r"yaml:3: .* occurs twice"),
        ("format: 1\nfaults: {kind: reset}", "faults: it must be a list"),
        ("format: 1\nfaults: [{kind: reset}, {kind: hang, wen: after}]", r"faults\[1\]: wen: .* Did you mean when"),
        ("format: 1\ninstances: [{service: redis, name: a, params: {cpu: 1}}]", r'instances\[0\]: .* parameter "cpu"'),
        ("format: 1\ninstances: [{service: redis, name: a, status: asleep}]", "status: .*asleep"),
        ("format: 1\ninstances: [{service: 1, name: a, outputs: &loop {a: *loop}}]", "has no end"),
        ("format: 1\nswitches: {echo: loud}", "switches: .* Use reshaped"),
        ("format:\u00a01\nfaults: []", "no-break space"),
        ("format: 1\nfaults:\n\t- {kind: reset}", "yaml:3: .* a tab on this line. Use plain spaces"),
        ("```yaml\nformat: 1\n```", "Take out the ``` lines"),
        ("format: 1\ninstances: [{service: redis, name: }]", "name: it is empty"),
        pytest.param("format: 1\n#" + "x" * 2**24, "larger than 16 MiB", id="huge"),
        (b"format: 1 # \xcf\xf0\xe8", "Save the file as UTF-8"),
    ],
)
def test_a_bad_scenario_names_file_and_key(control, tmp_path, content, message):
    with pytest.raises(ControlError, match=message) as raised:
        load(control, tmp_path, content)
    assert str(raised.value).startswith(str(tmp_path / "scenario.yaml"))


def test_the_manual_lists_the_switches_of_the_harsh_scenario(control):
    mild = control.switches()
    apply_scenario(control, find_scenario("harsh"))
    changed = dict(control.switches().items() - mild.items())
    assert changed == dict(re.findall(r"^\| `(\w+)=(\w+)` \|", MANUAL, re.MULTILINE))
    assert {"operation_form", "draft_delete", "deleted_names", "run_reply"} <= changed.keys()


def test_a_users_file_wins_over_a_shipped_scenario_of_its_name(control, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "harsh").write_text("format: 1\nswitches: {header_filter: both}")
    apply_scenario(control, find_scenario("harsh"))
    assert (control.switches()["header_filter"], control.switches()["deleted_names"]) == ("both", "freed")


def test_the_manual_lists_all_there_is():
    assert [name for name in (*CONTROLS, *REPLY_KINDS, *EVENT_KINDS) if f"`{name}`" not in MANUAL] == []
    assert [rule.name for rule in RULES.values() if f"| `{rule.name}` | {rule.about} |" not in MANUAL] == []
    for switch in SWITCHES.values():
        assert f"| `{switch.name}` | {', '.join(f'`{value}`' for value in switch.values)} | {switch.about} |" in MANUAL


def test_a_choice_is_read_in_any_case(control, tmp_path):
    content = "format: 1\nswitches: {deleted_names: HELD}\ninstances: [{service: redis, name: a, status: Suspended}]"
    load(control, tmp_path, content)
    assert control.switches()["deleted_names"] == "held"
    assert control.instance("a").status == "suspended"
