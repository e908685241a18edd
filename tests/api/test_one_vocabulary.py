"""A page's run or survey and a notebook's have the same names, with the same values."""

import pickle
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

import lifesim
from lifesim.jobs.runner import JobRunner, drawing_job
from lifesim.publish.config.listed_runs import ListedRun, ListedSurvey
from lifesim.publish.language.evaluate.run_values import RunValue, SurveyValue

# A page holds no cells, and writes no files of its own.
RUN_ALONE = {"cells", "frame", "view", "window", "bounds", "activity", "activity_in"}
RUN_ALONE |= {"plot", "save", "summary", "spec", "source_file"}
SURVEY_ALONE = {"columns", "summary", "totals", "names", "fact"}


@pytest.fixture
def page(tmp_path):
    """As much of a page as its values use. Their facts go through a real cache."""
    with closing(JobRunner(tmp_path, progress=False)) as runner:
        yield SimpleNamespace(
            catalogue=SimpleNamespace(quoted=lambda run: run),
            runs=[],
            facts=lambda figure: runner.product(drawing_job(figure)).facts,
            want=lambda job: None,
            need=runner.product,
        )


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("pattern", "options", "title"),
    [
        ("soup", {}, "Soup 42"),
        ("glider", {"edges": "plane"}, "Glider"),
        ("gosper-gun", {"edges": "plane", "generations": 90}, "Gosper glider gun"),
        ("#N Bar\n#O Anon\n3o!", {"flip": [(9, 9)]}, "Bar"),
    ],
)
def test_runs_agree(page, pattern, options, title):
    run = lifesim.run(pattern, **options)
    value = RunValue(page, ListedRun("a", title, "", "", run.spec))
    assert set(value.names()) == public(run) - RUN_ALONE
    told = {name: getattr(run, name) for name in value.names()} | {
        "births": run.births.sum(),
        "deaths": run.deaths.sum(),
        "pattern": run.summary()["pattern"],
        "census": run.objects and run.census().counts(),
    }
    if identity := told.pop("identity"):
        assert value.fact("identity").fact("verdict") == identity.verdict
    for name, expected in told.items():
        assert np.array_equal(value.fact(name), expected), name


def test_a_notebooks_run_has_a_pages_facts():
    gun = lifesim.run("gosper-gun", edges="plane", generations=90)
    assert (gun.kind, gun.emits, gun.year, gun.objects) == ("gun", {"xq4_153": 1}, "1970", None)
    assert gun.identity.pattern == gun.pattern(0)
    glider = pickle.loads(pickle.dumps(lifesim.run("glider", edges="plane")))
    assert (glider.fate, glider.speed, glider.objects) == ("spaceship", "c/4 diagonal", 1)


@pytest.mark.parametrize("census", [False, True])
def test_surveys_agree(page, census):
    both = lifesim.survey(size=12, soups=6, density=[0.2, 0.4], census=census)
    listed = ListedSurvey("a", both.title, "", tuple(it.spec for it in both.totals))
    whole = SurveyValue(page, listed, "a")
    survey, value = both.each[1], whole.fact("each")[1]
    assert set(value.names()) == public(survey) - SURVEY_ALONE
    for name in set(value.names()) - {"title", "each", "census"}:
        assert value.fact(name) == getattr(survey, name), name
    assert whole.fact("census") == (both.census().counts() if census else None)
    assert whole.fact("soups") == both.soups == 12
    assert survey.columns()["cycle_start"].mean() == pytest.approx(survey.mean_cycle_start)
    with pytest.raises(lifesim.LifesimError, match="differs from density to density"):
        _ = both.mean_cycle_start
