"""The cases of `make eval-ai` are beyond the rules, and its runner tells a hit from a miss."""

import re
import threading

from evals.advice import remarks
from evals.advice.remarks import Remark
from evals.ai.scoring import Verdict, ask, load, model_settings
from tests.cli.advise.test_ai import Model, piece

CASES = load()


def test_no_rule_has_anything_to_say_about_the_cases(lab):
    assert sorted(bool(case.fault) for case in CASES.values()) == [False] * 5 + [True] * 10
    with lab.site() as site:
        for instance in {each["name"]: each for case in CASES.values() for each in case.cabinet}.values():
            site.control.seed(**instance)
        # One plan for all. A sound case has the names of the fault that it resembles, so each gets a suffix.
        named = r'((?:resource "\w+"|(?:resource_name|bucket_name|name_topic|domain) +=) "[\w-]+)'
        blocks = (re.sub(named, rf"\1-{number}", case.add) for number, case in enumerate(CASES.values()))
        site.write({"main.tf": "\n".join(blocks)})
        assert len(site.plan().changes) == 15
        review = site.advise()
    assert review.json()["reviewed"] == 15
    assert remarks.of_review(review) == []


def test_advice_counts_only_if_it_names_the_problem(lab):
    case = CASES["production-database-on-one-node"]
    with Model() as model, lab.site() as site:
        threading.Thread(target=model.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        texts = ["A single replica has no failover.", "It has 2000 millicores and 1 replica."]
        model.advises(*(piece("nubes_postgres.orders", text) for text in texts), piece("acme-s3", texts[0]))
        theirs = {"NUBES_AI_BASE_URL": model.url, "NUBES_AI_MODEL": "chef", "NUBES_API_TOKEN": "not-for-this-account"}
        verdict = ask(case, site, model_settings(theirs))
        model.shutdown()
    assert (verdict.is_right, len(verdict.advice), [hit.title for hit in verdict.hits]) == (True, 3, texts[:1])
    assert not Verdict(case.fault, verdict.advice[1:], 0, None).is_right


def test_a_sound_plan_passes_only_with_an_answer_that_has_no_advice():
    assert Verdict(None, [], 0, None).is_right
    assert not Verdict(None, [Remark("advice", "nubes_redis.sandbox", "Add nodes.", "")], 0, None).is_right
    assert not Verdict(None, [], 0, "No answer came.").is_right
