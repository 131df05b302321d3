"""Why the plugin does not start. A launch that goes well never imports this."""

from nubes.common.messages import Message, Text, tr

RUN_BY_HAND = Message(
    tr("This program is a plugin: Terraform or OpenTofu starts it, not you."),
    remedies=[
        tr("To use it, name the provider in `required_providers`, then run `terraform init` and `terraform plan`."),
        tr("To debug it, run it with -debug."),
    ],
)
TOO_OLD = tr("This provider needs plugin protocol 6: use Terraform 1.0 or later, or OpenTofu.")


def socket_failure(error: OSError) -> Text:
    return tr(
        "The provider cannot open its socket: {error}. Set TMPDIR to a folder that you can write to.", error=error
    )
