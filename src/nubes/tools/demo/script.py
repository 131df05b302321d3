"""The steps of the demo. It checks each thing that it claims about the cloud."""

from pathlib import Path

from nubes.common.messages import Text, tr, trn
from nubes.emulator.records import InstanceRecord
from nubes.tools.demo.errors import DemoError
from nubes.tools.demo.narrator import InstanceRow, Narrator
from nubes.tools.demo.sandbox import Sandbox, new_sandbox
from nubes.tools.demo.shell import Shell

_BALANCER_ON = "need_enable_avi        = true"
_BALANCER_OFF = "need_enable_avi        = false"
_STRICT = {"NUBES_PREFLIGHT": "strict"}


def run_demo(terraform: Path, narrator: Narrator, *, full: bool) -> None:
    """Runs each part on a new account. Raises DemoError and InstallError."""
    for part in (_suspend_and_resume, _find_and_fix):
        with new_sandbox(terraform) as sandbox:
            part(Shell(sandbox, narrator, full))


def turn_balancer_off(sandbox: Sandbox) -> None:
    main = sandbox.folder / "main.tf"
    main.write_text(main.read_text(encoding="utf-8").replace(_BALANCER_ON, _BALANCER_OFF), encoding="utf-8")


def _suspend_and_resume(shell: Shell) -> None:
    narrator = shell.narrator
    narrator.step(tr("Build a vDC, an Edge, external addresses, SNAT and a Kubernetes cluster"))
    narrator.say(
        tr(
            "This is examples/stand. A vDC is a pool of CPU and memory, and an Edge is its gateway. "
            "The account starts with only an organization."
        )
    )
    shell.init()
    shell.terraform("apply", "-auto-approve", "-compact-warnings")
    built = _show_cloud(shell)

    narrator.step(tr("Plan again"))
    shell.terraform("plan", "-detailed-exitcode")

    narrator.step(tr("Destroy, which suspends the instances"))
    narrator.say(tr("This configuration asks destroy to suspend what can be suspended, and to keep the rest."))
    shell.terraform("destroy", "-auto-approve", "-compact-warnings")
    suspended = _show_cloud(shell)
    _claim(
        narrator,
        suspended.keys() == built.keys() and suspended != built,
        tr("Instances were suspended, and nothing was deleted."),
    )

    narrator.step(tr("Apply, which resumes them"))
    narrator.say(tr("The state is empty, so Terraform says create. The provider finds each instance by its name."))
    shell.terraform("apply", "-auto-approve", "-compact-warnings")
    resumed = _show_cloud(shell)
    _claim(narrator, resumed == built, tr("The same instances are running again."))


def _find_and_fix(shell: Shell) -> None:
    narrator, sandbox = shell.narrator, shell.sandbox
    narrator.step(tr("Make a mistake, on a new account: the plan finds it"))
    main = sandbox.folder / "main.tf"
    original = main.read_text(encoding="utf-8")
    turn_balancer_off(sandbox)
    narrator.say(
        tr(
            "Someone sets need_enable_avi = false, which turns the Edge's load balancer off. "
            "An apply would build and bill the rest, and only then fail at the cluster."
        )
    )
    shell.init()
    shell.terraform("plan", "-out=tfplan")

    narrator.step(tr("Fix it"))
    shell.nubes("advise", "tfplan", "--fix", "--yes")
    _claim(narrator, main.read_text(encoding="utf-8") == original, tr("main.tf is as it was before the mistake."))

    narrator.step(tr("Plan again, now with any serious finding as an error"))
    shell.terraform("plan", "-compact-warnings", env=_STRICT)
    writes = sandbox.cloud.requests(writes_only=True)
    _claim(narrator, not writes, tr("The mistake was found and fixed with no write to the cloud."))


def _claim(narrator: Narrator, is_true: bool, claim: Text) -> None:
    if not is_true:
        raise DemoError(tr("The demo expected this, but it is not so:"), claim)
    narrator.say(claim)


def _show_cloud(shell: Shell) -> dict[str, str]:
    """Shows the instances, and returns their statuses by UUID."""
    rows = [InstanceRow(each.name, each.status, each.uid, _settings(each)) for each in shell.sandbox.cloud.instances()]
    shell.narrator.instances(rows)
    return {row.uid: row.status for row in rows}


def _settings(instance: InstanceRecord) -> list[Text]:
    """Describes the settings that the example's resources depend on, or that its modifiers manage."""
    params = instance.params
    settings = [
        trn("{count} address in {name}", "{count} addresses in {name}", int(entry["count"]), name=entry["name"])
        for entry in params.get("vIPConfigure") or ()
        if entry
    ]
    if params.get("needEnableAVI"):
        settings.append(tr("balancer on"))
    if params.get("ipSpaceName"):
        settings.append(tr("SNAT by {name}", name=params["ipSpaceName"]))
    if "cpuAllocated" in params:
        settings.append(tr("{cpu} vCPU, {memory} GB", cpu=params["cpuAllocated"], memory=params["memAllocated"]))
    if address := instance.outputs.get("kubernetesApiAddress"):
        settings.append(tr("API at {address}", address=address))
    return settings
