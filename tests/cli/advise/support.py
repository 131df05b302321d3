import json
from pathlib import Path

SARIF = json.loads((Path(__file__).parent / "sarif/sarif-2.1.0-rtm.5.json").read_bytes())


def line_of(file, words):
    """The number of the one line that holds `words`."""
    (number,) = (number for number, line in enumerate(file.read_text("utf-8").splitlines(), 1) if words in line)
    return number


def findings(result, rule=None):
    """Those of a JSON report that were checked."""
    return [one for one in result.json()["findings"] if one["checked"] and rule in (None, one["rule"])]


def files_of(sarif):
    """The file of each result. GitHub refuses an upload in which one has none."""
    return [one["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for one in sarif["runs"][0]["results"]]
