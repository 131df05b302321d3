"""The runner of `make eval-advice` tells a hit from a miss."""

from msgspec.structs import replace

from evals.advice.dataset import HALVES, Case, Fault, load
from evals.advice.scoring import check_label, score

REDIS = """
resource "nubes_redis" "cache" {
  resource_name        = "cache"
  access_configuration = { master_ip_space = "internet", slave_ip_space = "no-needed" }
}
"""
OPEN = Fault("Anyone can connect.", "harms", ["nubes_redis.cache"], ["world"])


def test_each_case_has_its_own_name_and_its_edits_fit():
    cases = [(name, case) for half in HALVES for name, case in load(half).items()]
    assert len(dict(cases)) == len(cases) > 90
    for name, case in cases:
        assert case.files()["main.tf"], name
        assert (case.fault is None) == ("-sound-" in name)
        assert case.first_day is None or case.files() != case.first_files(), name


def test_a_message_counts_only_on_the_faults_resource_and_with_its_words(lab):
    with lab.site() as site:
        result = score(Case(add=REDIS, fault=OPEN), site)
    assert (result.found_by_plan, result.found_by_advise, result.repaired) == (True, True, False)
    assert not result.false_alarms

    # The account's summary names acme-s3.
    for other in ({"words": ["backup"]}, {"about": ["nubes_redis.other"]}, {"about": ["*"], "words": ["nubes_s3"]}):
        result.fault = replace(OPEN, **other)
        assert (result.found_by_plan, result.found_by_advise) == (False, False), other

    result.fault = None
    assert len(result.false_alarms) == 2


def test_a_fix_that_applies_is_a_repair(lab):
    case = Case(project="stand", edit={"= var.balancer": "= false"})
    case.fault = Fault(
        "No balancer.", "fails", ["nubes_k8s_sthutrval_cluster.this", "nubes_vc_nsxt.this"], ["balancer"]
    )
    with lab.site() as site:
        assert score(case, site).repaired
        assert len(site.control.instances("k8s_sthutrval_cluster")) == 1


def test_a_wrong_label_is_caught(lab):
    with lab.site() as site:
        assert check_label(Case(add=REDIS, fault=replace(OPEN, effect="fails")), site) == (False, "It applies.")
