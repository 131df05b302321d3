"""Asks the model about one case, through `nubes advise --ai`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evals.advice.dataset import Case, Fault, read_cases
from evals.advice.remarks import Remark
from evals.advice.scoring import SetupError, set_up
from evals.lab import Site


@dataclass(frozen=True)
class Verdict:
    fault: Fault | None
    advice: list[Remark]
    dropped: int
    error: str | None

    @property
    def hits(self) -> list[Remark]:
        return [piece for piece in self.advice if self.fault and piece.is_about(self.fault)]

    @property
    def is_right(self) -> bool:
        """A model that fails has not passed a sound plan."""
        return bool(self.hits) if self.fault else not (self.advice or self.error)


def load() -> dict[str, Case]:
    return read_cases(Path(__file__).with_name("cases.yaml"))


def model_settings(environ: Mapping[str, str]) -> dict[str, str]:
    """The variables that choose the model, and the way to it."""
    return {
        name: value
        for name, value in environ.items()
        if name.startswith("NUBES_AI_") or name == "NUBES_CA_FILE" or name.lower().endswith("_proxy")
    }


def ask(case: Case, site: Site, settings: dict[str, str]) -> Verdict:
    set_up(case, site)
    plan = site.plan()
    if plan.code != 0:
        raise SetupError(f"The plan fails: {plan.text}")
    review = site.advise("--ai", env=settings)
    if not review.stdout.strip():
        raise SetupError(f"nubes advise gave no report: {review.text}")
    answer = review.json()["ai"]
    advice = [Remark("advice", piece["resource"], piece["text"], "") for piece in answer["advice"]]
    return Verdict(case.fault, advice, answer["dropped"], answer["error"])
