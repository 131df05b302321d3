"""How the commands print JSON."""

import json

import msgspec

from nubes.common.terminal import printable


def json_text(document: object) -> str:
    """The document as indented JSON, readable in any language, with nothing that a terminal would act on."""
    text = msgspec.json.format(msgspec.json.encode(document), indent=2).decode()
    return text if printable(text) == text else json.dumps(json.loads(text), indent=2)
