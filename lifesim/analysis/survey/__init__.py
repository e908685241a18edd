"""Surveys: many soups, each run to its first repeat."""

from lifesim.analysis.survey.running import run_survey, run_surveys
from lifesim.analysis.survey.survey_result import SurveyResult
from lifesim.analysis.survey.survey_spec import SurveySpec, parse_densities

__all__ = ["SurveyResult", "SurveySpec", "parse_densities", "run_survey", "run_surveys"]
