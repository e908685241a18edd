"""Run one soup or pattern, and say what happened."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lifesim import Run, words
from lifesim.analysis.census import take_census
from lifesim.analysis.study import edge_from, fate_of_run, growing, identity_of
from lifesim.commands.parser import add_option_flags, whole_numbers
from lifesim.commands.report import census_lines
from lifesim.commands.run_flags import add_run_flags, spec_of
from lifesim.core.options import chosen
from lifesim.drawing.data_files import json_file
from lifesim.drawing.recent_runs import run_of
from lifesim.drawing.shot import Shot
from lifesim.errors import LifesimError


def add_flags(flags: ArgumentParser) -> None:
    """Declare this command's flags."""
    add_run_flags(flags)
    add = flags.add_argument
    add("--census", action="store_true", help="name and count the objects that are left")
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="DIR", help="also write the run's figures and data")
    add("--save", type=Path, metavar="FILE", help="write the last generation: .rle, .mc, .cells")

    add = flags.add_argument_group("pictures, with --out").add_argument
    add_option_flags(add, Shot)
    add("--still", type=int, metavar="G", help="also draw this generation")
    add("--strip", type=whole_numbers, metavar="G,G,...", help="also draw these, side by side")


def execute(flags: Namespace) -> None:
    """Carry out the command."""
    spec = spec_of(flags)
    if not flags.out and (chosen(flags, Shot) or flags.still is not None or flags.strip):
        raise LifesimError("the flags for pictures need --out DIR, the folder to write them in")
    if flags.out or flags.save:  # these load the libraries for pictures
        from lifesim.api.saving import require_savable
        from lifesim.commands.run_figures import figures_of
        from lifesim.figures.figure import save_all

        figures = figures_of(spec, flags) if flags.out else []  # so that they refuse before the run
        require_savable(flags.save, flags.out, flags.pattern)
    if flags.out:
        flags.out.mkdir(parents=True, exist_ok=True)

    run = run_of(spec)  # which the figures then find
    summary = run.summary()
    if flags.census:
        found = take_census(run)
        summary["census"] = found and found.counts()
    if flags.save:
        run.save(flags.save)
    if flags.out:
        save_all(flags.out, figures, {"run.json": json_file(summary)})
    if flags.json:
        print(json.dumps(summary, indent=2))
        return
    lines = _describe(run)
    if flags.census:
        counts = summary["census"]
        lines += [_why_no_census(run)] if counts is None else census_lines(counts, run.spec.rule)
    if flags.save:
        lines.append(f"Saved generation {run.generations:,} as {flags.save}")
    if flags.out:
        lines.append(f"Wrote the figures and data in {flags.out}")
    print("\n".join(lines))


def _describe(run: Run) -> list[str]:
    spec, it = run.spec, run.summary()
    subject = spec.credit.name
    if spec.source == "soup":
        subject = f"Soup {spec.seed} (density {spec.density:g})"
    known = growing(run) if spec.generations else None
    peak = f"Peak: {it['peak_population']:,} at generation {it['peak_generation']:,}"
    lines = [
        f"{subject or spec.pattern} on {words.place(it).replace('×', 'x')}, rule {spec.rule}",
        f"Live cells at the start: {it['initial_population']:,}",
        *([] if known else [peak]),
        f"Live cells at generation {spec.generations:,}: {it['final_population']:,}",
        f"Births: {it['births']:,}. Deaths: {it['deaths']:,}.",
    ]
    if known:
        return [*lines, known.verdict]
    fate = fate_of_run(run)
    lines.append(str(words.outcome(fate)))
    if fate.kind == "spaceship":
        lines.append(f"It moves {words.stride(it)} in each period.")
    if fate.kind in ("settled", "fleet"):
        lines.append("The population is periodic from there to the end: observed, not proved.")
    if (parting := edge_from(run)) is not None and (known := identity_of(spec)):
        lines.append(f"The grid's edge changes what happens from generation {parting:,}.")
        lines += [f"On the plane: {known.verdict}"] * (known.kind != "unknown")
    return lines


def _why_no_census(run: Run) -> str:
    if growing(run):
        return "No census: the pattern keeps growing, so it never settles."
    return "No census: the run has not settled. Try more --generations."
