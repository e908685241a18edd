"""A census or a survey in lines for the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lifesim.analysis.census.apgcode import common_name, kind_of_code
from lifesim.analysis.survey.totals import SurveyResult, histogram_bars
from lifesim.core.rule import Rule
from lifesim.patterns.apgcode import is_apgcode
from lifesim.words import Summary, format_count, object_kind, percent, place, with_commas

_BARS, _BAR_LENGTH, _MAX_PERIODS = 12, 40, 12


def census_lines(counts: Mapping[str, int], rule: Rule) -> list[str]:
    """Return a heading, and a row for each apgcode in the order given."""
    total = sum(counts.values())
    if not total:
        return ["Census: no objects"]
    rows = [
        (f"{count:,}", _format_share(count, total), _describe_object(code, rule), code)
        for code, count in counts.items()
    ]
    return [f"Census: {format_count(total, 'object')}", *table_lines(rows, ">><<")]


def survey_lines(results: Sequence[SurveyResult]) -> list[str]:
    """Return each survey in full and then, if there are several, a table that compares them."""
    lines = [line for result in results for line in ["", *_single_survey_lines(result)]]
    if len(results) > 1:
        lines += ["", *_comparison_lines([result.summary() for result in results])]
    return lines[1:]


def _single_survey_lines(result: SurveyResult) -> list[str]:
    spec, survey = result.spec, result.summary()
    where = place(survey).replace("×", "x")
    if not spec.grid:
        where += f", from a patch of {survey['width']:,} x {survey['height']:,}"
    lines = [
        f"{format_count(spec.soups, 'soup')} of density {spec.density:g} on {where}",
        f"Rule {spec.rule}, seeds {spec.seeds[0]} to {spec.seeds[-1]}",
        f"Reached the cap of {format_count(spec.generations, 'generation')}: {result.capped:,}",
    ]
    if result.capped:
        lines[-1] += f" (the first is seed {survey['first_capped_seed']})"
        lines.append("  Cycle starts, periods and records leave these out.")
    if survey["mean_final_density"] is not None:
        density = _with_error(survey["mean_final_density"], survey["se_final_density"], 5)
        lines.append(f"Final density: mean {density}")
        if result.capped:
            lines.append("  Capped soups count as they were at the cap.")
    if result.cycle_starts:
        lines += ["", *_cycle_start_lines(survey), *_histogram_lines(result.cycle_starts)]
        lines += ["", *_period_lines(survey), "", *_record_lines(survey)]
    if spec.census:
        heading, *rows = census_lines(survey["census"], spec.rule)
        lines += ["", f"{heading} in {format_count(result.census_soups, 'settled soup')}", *rows]
    return lines


def _cycle_start_lines(survey: Summary) -> list[str]:
    mean = _with_error(survey["mean_cycle_start"], survey["se_cycle_start"], 1)
    spread = ", ".join(
        f"{percentile}% {with_commas(start)}"
        for percentile, start in survey["percentiles_cycle_start"].items()
    )
    median = with_commas(survey["median_cycle_start"], 1).removesuffix(".0")
    return [f"Cycle start: mean {mean}, median {median}", f"Percentiles: {spread}"]


def _histogram_lines(starts: Counter[int]) -> list[str]:
    bars = histogram_bars(starts.items(), _BARS)
    longest = max(bar.soups for bar in bars)
    rows = [
        (
            f"{first:,} to {last:,}" if last > first else str(first),
            f"{soups:,}",
            "#" * round(_BAR_LENGTH * soups / longest),
        )
        for first, last, soups in bars
    ]
    return table_lines(rows, ">><")


def _period_lines(survey: Summary) -> list[str]:
    periods = Counter[str](survey["periods"])
    shown = dict(periods.most_common(_MAX_PERIODS))
    rows = [("period", "soups", "share", "first seed")]
    for period, soups in periods.items():
        if period in shown:
            seed = str(survey["period_examples"][period]["seed"])
            rows.append(
                (f"{int(period):,}", f"{soups:,}", _format_share(soups, survey["soups"]), seed)
            )
    lines = ["Periods", *table_lines(rows, ">>>>")]
    if rest := len(periods) - len(shown):
        lines.append(f"  and {format_count(rest, 'rarer period')}, which --json lists")
    return lines


def _record_lines(survey: Summary) -> list[str]:
    rows = [
        (str(soup["seed"]), f"{soup['cycle_start']:,}", f"{soup['period']:,}")
        for soup in survey["records"]
    ]
    return ["Longest-lived", *table_lines([("seed", "cycle start", "period"), *rows], ">>>")]


def _comparison_lines(surveys: Sequence[Summary]) -> list[str]:
    def average(value: float | None, places: int) -> str:
        return "-" if value is None else with_commas(value, places)

    rows = [("density", "mean", "median", "capped", "final density")]
    rows += [
        (
            f"{survey['density']:g}",
            average(survey["mean_cycle_start"], 1),
            average(survey["median_cycle_start"], 1),
            f"{survey['capped']:,}",
            average(survey["mean_final_density"], 5),
        )
        for survey in surveys
    ]
    return ["Cycle start by density", *table_lines(rows, ">>>>>")]


def _with_error(mean: float, error: float | None, places: int) -> str:
    if error is None:
        return with_commas(mean, places)
    return f"{with_commas(mean, places)} (standard error {with_commas(error, places)})"


def _describe_object(code: str, rule: Rule) -> str:
    if not is_apgcode(code):
        return object_kind(code)
    kind = kind_of_code(code)
    period = code.partition("_")[0][2:]
    described = kind if kind == "still life" else f"period {period} {kind}"
    return ", ".join(filter(None, [common_name(code, rule), described]))


def _format_share(count: int, total: int) -> str:
    return percent(count / total, 2) if count * 10_000 >= total else "<0.01%"


def table_lines(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Return the rows in columns. `alignments` has a < or a > for each."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "".join(
        f"  {{:{alignment}{width}}}" for alignment, width in zip(alignments, widths, strict=True)
    )
    return [layout.format(*row).rstrip() for row in rows]
