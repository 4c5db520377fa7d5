import numpy as np
import pytest
from scipy import stats

from relweave.scoring.extraction import score_extraction
from relweave.study.comparison.measures import RATES, Measure
from relweave.study.comparison.rescoring import Counts, rescore
from relweave.study.comparison.runs import find_runs
from relweave.study.comparison.significance import Difference, bootstrap, corrected, difference
from tests.study.comparison.folders import corpus, document, guessed, write_run

DOCUMENTS = 150


def simulated(random, seeds, seed_noise, lead=0.0):
    """Two systems that share each document's difficulty, and have strengths of their own."""
    ease, runs = random.normal(0.5, size=DOCUMENTS), []
    for skill in (lead, 0):
        own = ease + random.normal(skill, 0.5, DOCUMENTS)
        for _ in range(seeds):
            right = own + random.normal(random.normal(0, seed_noise), 0.6, DOCUMENTS) > 0
            answered = right | (random.random(DOCUMENTS) < 0.6)
            runs.append(Counts(np.array([right, answered, np.ones(DOCUMENTS)], dtype=np.float32)))
    scores = bootstrap(runs, "f1", resamples=200)
    return difference(scores[:seeds], scores[seeds:], DOCUMENTS)


@pytest.mark.parametrize(("seeds", "seed_noise"), [(1, 0), (3, 0.15), (3, 0.5)])
def test_equal_systems_are_found_different_one_time_in_twenty(seeds, seed_noise):
    random = np.random.default_rng(1)
    found = [simulated(random, seeds, seed_noise) for _ in range(800)]
    assert 0.025 < np.mean([each.significant for each in found]) < 0.075
    assert all(each.significant != (each.low <= 0 <= each.high) for each in found)


@pytest.mark.parametrize(("seeds", "seed_noise"), [(1, 0), (3, 0.1)])
def test_a_real_difference_is_found(seeds, seed_noise):
    random = np.random.default_rng(2)
    found = [simulated(random, seeds, seed_noise, lead=0.7) for _ in range(100)]
    assert np.mean([each.significant and each.points > 0 for each in found]) > 0.85


def test_on_accuracy_with_one_seed_it_is_the_paired_t_test():
    right = np.random.default_rng(3).random((2, 200)) < [[0.8], [0.7]]
    scores = bootstrap([Counts(np.array([r, r | True, r | True]) * 1.0) for r in right], "f1")
    found, oracle = difference(scores[:1], scores[1:], 200), stats.ttest_rel(*(100.0 * right))
    assert found.p == pytest.approx(oracle.pvalue, rel=0.2)
    assert (found.low, found.high) == pytest.approx(oracle.confidence_interval(), abs=0.25)


def test_where_only_seeds_vary_it_is_welchs_test():
    sides = np.array([70.0, 72, 75]), np.array([66.0, 67, 67.5, 69])
    found = difference(*(np.tile(side[:, None], 50) for side in sides), 1000)
    assert found.p == pytest.approx(stats.ttest_ind(*sides, equal_var=False).pvalue)


def test_nothing_is_found_between_twins_or_on_a_document_or_two():
    scores = np.full((1, 50), 60.0)
    assert difference(scores, scores, 100).p == 1
    assert not any(difference(scores + 40, scores, documents).significant for documents in (1, 2))


def test_holms_correction():
    found = corrected([Difference(0, 0, 0, p, p) for p in (0.04, 0.01, 0.03, 0.005, 0.9)])
    assert [each.holm for each in found] == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


@pytest.mark.parametrize("rate", RATES)
def test_a_resample_scores_as_its_documents_would(tmp_path, rate):
    gold = [*corpus(11), document(2, "rare")]
    predicted = guessed(gold, 0.5, 1)
    write_run(tmp_path / "a", gold=gold, predicted=predicted, record={"symmetric": ["knows"]})
    counts = rescore(find_runs([tmp_path])[0], gold, "test", Measure("relation", rate)).counts
    for drawn in np.random.default_rng(4).integers(12, size=(10, 12)):
        sides = ([side[index] for index in drawn] for side in (gold, predicted))
        expected = score_extraction(*sides, task="joint", symmetric=["knows"])["relation"][rate]
        weights = np.bincount(drawn, minlength=12)[:, None]
        assert counts.score(rate, weights)[0] == pytest.approx(expected)
