"""The environment for the commands with which we only read from Terraform, such as `show` and `state pull`."""

import os


def reading_environment() -> dict[str, str]:
    """The user's environment, with no check for a newer Terraform, and without TF_CLI_ARGS.

    That variable is meant for plan and apply, and other commands refuse its usual `-input=false`. The variables for one
    command, such as TF_CLI_ARGS_show, stay.
    """
    return {name: value for name, value in os.environ.items() if name != "TF_CLI_ARGS"} | {"CHECKPOINT_DISABLE": "1"}
