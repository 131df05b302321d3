"""Generated sequences of edits, through the real CLI: an apply does only what its plan showed.

NUBES_FUZZ_SEED is the first seed, NUBES_FUZZ_APPLIES the number of applies in all. Each seed is one test.
"""

import math
import os

import pytest

from tests.e2e.generated.sequence import Sequence

APPLIES_PER_SEED = 15
FIRST_SEED = int(os.environ.get("NUBES_FUZZ_SEED", "1"))
APPLIES = int(os.environ.get("NUBES_FUZZ_APPLIES", "60"))


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + math.ceil(APPLIES / APPLIES_PER_SEED)))
def test_an_apply_does_only_what_its_plan_showed(seed, terraform, cloud):
    # Collecting garbage is a good part of what a short Terraform run costs.
    terraform.env |= {"NUBES_POLL_INTERVAL": "10ms", "GOGC": "800"}
    sequence = Sequence(seed, terraform, cloud.control)
    try:
        sequence.run(APPLIES_PER_SEED)
    finally:
        print(sequence)

    assert not sequence.violations, f"NUBES_FUZZ_SEED={seed} NUBES_FUZZ_APPLIES={APPLIES_PER_SEED} repeats this"
    # A provider that refuses everything breaks no rule.
    assert sequence.counts["applies"] == APPLIES_PER_SEED
    assert sequence.counts["applies"] - sequence.counts["failed applies"] >= 2
    assert sequence.counts["jobs"] >= 5 * APPLIES_PER_SEED
