"""The numbers behind the tables of a survey."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from lifesim.analysis.survey.survey_result import SurveyResult
from lifesim.analysis.survey.survey_spec import SurveySpec
from lifesim.drawing.data_files import json_file, table
from lifesim.figures.figure import Drawn, ResultFigure


@dataclass(frozen=True)
class SurveyNumbers(ResultFigure[None]):
    """What is behind a survey's tables: survey.json, and census.csv if it took one."""

    kind: ClassVar[str] = "survey-table"
    has_words = False
    densities: tuple[SurveySpec, ...]
    results: Sequence[SurveyResult] = field(compare=False)

    def draw_from(self) -> Drawn[None]:
        summaries = [it.summary() for it in self.results]
        files = {"survey.json": json_file(summaries if len(summaries) > 1 else summaries[0])}
        if self.densities[0].census:
            census = sum((Counter(it["census"]) for it in summaries), Counter[str]())
            files["census.csv"] = table(("apgcode", "objects"), census.most_common())
        return Drawn(files, None)
