"""Terraform's environment variables, as far as they matter to us."""

import os


def data_dir() -> str:
    """Where `terraform init` keeps its files, from the configuration's folder."""
    return os.environ.get("TF_DATA_DIR") or ".terraform"


def reading_environment() -> dict[str, str]:
    """The environment for commands that only read, such as `show`: the user's, with no check for a newer Terraform.

    It lacks TF_CLI_ARGS, which is meant for plan and apply: other commands refuse its usual `-input=false`. The
    variables for one command, such as TF_CLI_ARGS_show, stay.
    """
    return {name: value for name, value in os.environ.items() if name != "TF_CLI_ARGS"} | {"CHECKPOINT_DISABLE": "1"}
