"""The demo's script. What it claims of the cloud, it checks."""

from nubes.tools.demo import DemoError
from nubes.tools.demo.narrator import Narrator
from nubes.tools.demo.stage import Stage

_BALANCER_ON = "need_enable_avi        = true"
_BALANCER_OFF = "need_enable_avi        = false"
_STRICT = {"NUBES_PREFLIGHT": "strict"}


def freeze_and_wake(stage: Stage, narrator: Narrator) -> None:
    narrator.step("Build a stand: vDC, Edge, external addresses, SNAT, Kubernetes cluster")
    narrator.say(
        "This is examples/stand. A vDC is a pool of CPU and memory, and an Edge is its gateway. "
        "The account starts with only an organization."
    )
    narrator.init(stage)
    narrator.terraform(stage, "apply", "-auto-approve", "-compact-warnings")
    narrator.show_cloud(stage)
    built = _statuses(stage)

    narrator.step("Plan again")
    narrator.terraform(stage, "plan", "-detailed-exitcode")

    narrator.step("Destroy, which freezes the stand")
    narrator.say("This stand asks for destroy to suspend what can be suspended, and to keep the rest.")
    narrator.terraform(stage, "destroy", "-auto-approve", "-compact-warnings")
    narrator.show_cloud(stage)
    frozen = _statuses(stage)
    _claim(narrator, frozen.keys() == built.keys() and frozen != built, "The stand is frozen, and nothing was deleted.")

    narrator.step("Apply, which wakes it")
    narrator.say("The state is empty, so Terraform says create. The provider finds each instance by its name.")
    narrator.terraform(stage, "apply", "-auto-approve", "-compact-warnings")
    narrator.show_cloud(stage)
    _claim(narrator, _statuses(stage) == built, "The same instances are running again.")


def catch_and_mend(stage: Stage, narrator: Narrator) -> None:
    narrator.step("Break the stand, on a new account: the plan catches it")
    main = stage.folder / "main.tf"
    sound = main.read_text(encoding="utf-8")
    turn_balancer_off(stage)
    narrator.say(
        "Someone sets need_enable_avi = false, which turns the Edge's load balancer off. "
        "An apply would build and bill the rest, and only then fail at the cluster."
    )
    narrator.init(stage)
    narrator.terraform(stage, "plan", "-out=tfplan")

    narrator.step("Mend it")
    narrator.nubes(stage, "advise", "tfplan", "--fix", "--yes")
    _claim(narrator, main.read_text(encoding="utf-8") == sound, "main.tf is as it was before the break.")

    narrator.step("Plan again, now with any serious finding as an error")
    narrator.terraform(stage, "plan", "-compact-warnings", env=_STRICT)
    _claim(
        narrator,
        not stage.cloud.requests(writes_only=True),
        "The fault was found and mended with no write to the cloud.",
    )


def turn_balancer_off(stage: Stage) -> None:
    main = stage.folder / "main.tf"
    main.write_text(main.read_text(encoding="utf-8").replace(_BALANCER_ON, _BALANCER_OFF), encoding="utf-8")


def _statuses(stage: Stage) -> dict[str, str]:
    return {instance.uid: instance.status for instance in stage.cloud.instances()}


def _claim(narrator: Narrator, holds: bool, text: str) -> None:
    if not holds:
        raise DemoError(f'The demo was about to say "{text}", but that is not so.')
    narrator.say(text)
