"""The runs and surveys that get pages, each with a title and an address of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain, count
from pathlib import Path
from unicodedata import normalize

from lifesim.api.survey import SurveyRequest
from lifesim.core.recording import start_tree
from lifesim.core.spec import RunSpec, is_bounded
from lifesim.drawing.film_options import FilmOptions
from lifesim.patterns.export import export_tree
from lifesim.patterns.named import library_pattern
from lifesim.publish.config.mistakes import Mistakes, Place
from lifesim.publish.config.pattern_files import PatternFiles
from lifesim.publish.config.run_tables import TableRun, runs_of_table, slugify, survey_of_table
from lifesim.publish.config.schema import MAX_RUNS, RunTable, SurveyTable
from lifesim.words import t, tn


@dataclass(frozen=True)
class ListedRun:
    """A run with a name. If it starts from a file, `spec.pattern` is the name of its download."""

    slug: str
    title: str
    notes: str
    group: str
    spec: RunSpec
    shot: FilmOptions = field(default_factory=FilmOptions)

    def at(self, slug: str) -> "ListedRun":
        """The same run under another slug."""
        is_file = self.spec.source == "file"
        name = f"{slug}-start" if slug in ("first", "last") else slug  # a page has those two files
        spec = replace(self.spec, pattern=f"{name}.rle") if is_file else self.spec
        return replace(self, slug=slug, spec=spec)


@dataclass(frozen=True)
class ListedSurvey:
    """A survey at one or more densities."""

    slug: str
    title: str
    notes: str
    request: SurveyRequest


def list_runs(
    entries: dict[Place, RunTable], files: PatternFiles, mistakes: Mistakes, warnings: list[str]
) -> list[ListedRun]:
    """Every run of a site file, in its order."""
    asked: list[TableRun] = []
    for place, entry, patterns in _with_their_files(entries, files, mistakes):
        asked += runs_of_table(entry, patterns, files, place, mistakes)
        if len(asked) > MAX_RUNS:
            mistakes.add(place, "", f"a site is limited to {MAX_RUNS:,} runs")
            return []
    natural = [name_run(run) for run in asked]
    taken = {run.slug for run in natural}
    kept: dict[str, tuple[TableRun, ListedRun]] = {}
    for run, listed in zip(asked, natural, strict=True):
        if listed.slug in kept:
            owner, earlier = kept[listed.slug]
            if not _can_give_way(run, owner):
                hint = "give one its own slug or title"
                message = f"the slug {listed.slug!r} is already used by {_origin(owner)}; {hint}"
                mistakes.add(run.place, "pattern", message)
                continue
            if run.file or listed.spec != earlier.spec:
                listed = listed.at(next(it for it in _other_slugs(listed, run) if it not in taken))
                warnings.append(
                    f"{_origin(owner)} has runs/{earlier.slug}/, "
                    f"so {_origin(run)} is at runs/{listed.slug}/"
                )
            else:  # ranges of seeds that overlap
                notes, group = listed.notes or earlier.notes, listed.group or earlier.group
                listed = replace(listed, notes=notes, group=group)
        if not run.spec.is_steppable and (unused := _not_for_timelapses(run)):
            warnings.append(f"{_origin(run)} is a timelapse on the plane, with no use for {unused}")
        taken.add(listed.slug)
        kept[listed.slug] = run, listed
    return _told_apart(list(kept.values()))


def list_surveys(entries: dict[Place, SurveyTable], mistakes: Mistakes) -> list[ListedSurvey]:
    """Every survey of a site file, in its order."""
    surveys: list[ListedSurvey] = []
    owners: dict[str, Place] = {}
    for place, entry in entries.items():
        title = entry.title or t("Survey {name}", name=str(place.name))
        slug = entry.slug or slugify(entry.title or f"Survey {place.name}")
        if request := survey_of_table(entry, place, mistakes):
            surveys.append(ListedSurvey(slug, title, entry.notes, request))
        if (owner := owners.setdefault(slug, place)) != place:
            hint = "give one its own slug or title"
            mistakes.add(place, "", f"the slug {slug!r} is already used by {owner}; {hint}")
    return surveys


def name_run(run: TableRun) -> ListedRun:
    """Give a run its title and slug. A table that lists several tells them apart."""
    entry, spec, details = run.entry, run.spec, []
    if spec.source == "soup":
        name, stem, title_details = t("Soup {seed}", seed=str(spec.seed)), f"Soup {spec.seed}", []
        is_named = bool(entry.title or entry.slug)
        if len(entry.seed) > 1 and is_named:
            details.append(f"seed {spec.seed}")
            title_details += [t("seed {seed}", seed=str(spec.seed))] * bool(entry.title)
        if len(entry.density) > 1 or not (is_named or spec.density == RunSpec.density):
            details.append(f"density {spec.density}")
            title_details.append(t("density {density}", density=spec.density))
    elif spec.source != "file":
        name, stem, title_details = library_pattern(spec.pattern).name, spec.pattern, []
    else:
        typed = run.place.name if isinstance(run.place.name, str) else "pattern"
        stem = _stem(run.file) if run.file else spec.credit.name or typed
        name = spec.credit.name or stem
        is_one_of_many = bool(run.file) and _typed(entry.pattern) != _typed(spec.pattern)
        details = [stem] * (is_one_of_many and bool(entry.title or entry.slug))
        title_details = [name] * (is_one_of_many and bool(entry.title))
    slug = "-".join([entry.slug or slugify(entry.title or stem), *map(slugify, details)])
    title = ", ".join([entry.title or name, *title_details])
    return ListedRun(slug, title, entry.notes, entry.group, spec, run.shot).at(slug)


def _with_their_files(
    entries: dict[Place, RunTable], files: PatternFiles, mistakes: Mistakes
) -> Iterator[tuple[Place, RunTable, list[str | Path]]]:
    """A glob passes over a file that has a table of its own, and lends that table its settings."""
    found: dict[Place, list[str | Path]] = {place: [] for place in entries}
    for place, entry in entries.items():
        with mistakes.catching(place, "pattern"):
            found[place] = files.find(entry.pattern)
    globs = [place for place, entry in entries.items() if files.is_glob(entry.pattern)]
    lenders = {_real(path): entries[place] for place in reversed(globs) for path in found[place]}
    own = {_real(path) for place in entries.keys() - globs for path in found[place]}
    for place, entry in entries.items():
        if place in globs:
            yield place, entry, [path for path in found[place] if _real(path) not in own]
        else:
            lender = next(filter(None, (lenders.get(_real(it)) for it in found[place])), None)
            yield place, _inheriting(entry, lender) if lender else entry, found[place]


def _inheriting(entry: RunTable, lender: RunTable) -> RunTable:
    keys = lender.model_fields_set - entry.model_fields_set - {"title", "slug"}
    if entry.size and not is_bounded((lender.edges or "").lower()):  # which would ignore the size
        keys -= {"edges"}
    return entry.model_copy(update={key: getattr(lender, key) for key in keys})


def _can_give_way(run: TableRun, owner: TableRun) -> bool:
    """Whether two runs met by chance, in a glob or a range, and not by the author's choice."""
    if run.file and owner.file:
        return run.file != owner.file and (
            run.place == owner.place or not (run.entry.slug or run.entry.title)
        )
    return any(
        it.spec.source == "soup" and len(it.entry.seed) * len(it.entry.density) > 1
        for it in (run, owner)
    )


def _other_slugs(listed: ListedRun, run: TableRun) -> Iterator[str]:
    telling = [slugify(run.file.suffix or "file")] if run.file else []
    return (f"{listed.slug}-{end}" for end in chain(telling, map(str, count(2))))


def _told_apart(runs: Sequence[tuple[TableRun, ListedRun]]) -> list[ListedRun]:
    """Runs that were given no title, and would share one, say how they differ."""
    alike = defaultdict(list)
    for run, listed in runs:
        if not run.entry.title:
            alike[listed.title].append(_details(run))
    told = []
    for run, listed in runs:
        others = [] if run.entry.title else alike[listed.title]
        words = [it for n, it in enumerate(_details(run)) if any(it != by[n] for by in others)]
        told.append(replace(listed, title=", ".join([listed.title, *filter(None, words)])))
    return told


def _details(run: TableRun) -> tuple[str, ...]:
    spec = run.spec
    return (
        run.file.name if run.file else "",
        t("density {density}", density=spec.density),
        "{} × {}".format(*spec.size) if spec.size else "",
        {"wrap": t("wrapped edges"), "dead": t("dead edges")}.get(spec.edges, t("on the plane")),
        str(spec.rule),
        " ".join(t("{cell} flipped", cell=f"{x},{y}") for x, y in spec.flip),
        tn("{n} generation", "{n} generations", run.entry.generations),
    )


def _not_for_timelapses(run: TableRun) -> str:
    entry = run.entry
    keys = [*(it.name for it in fields(FilmOptions)), *["size"] * (run.spec.source != "soup")]
    keys += ["edges"] * is_bounded(entry.edges or "plane")
    return ", ".join(key for key in keys if getattr(entry, key, None) is not None)


def _origin(run: TableRun) -> str:
    return f"{run.place} ({run.file.name})" if run.file else str(run.place)


def _stem(file: Path) -> str:
    unpacked = file.with_suffix("") if file.suffix.lower() == ".gz" else file
    return normalize("NFC", unpacked.stem)


def _typed(path: str) -> str:
    return normalize("NFC", Path(path).name)


def _real(pattern: str | Path) -> str | Path:
    return pattern.resolve() if isinstance(pattern, Path) else pattern


def as_macrocell_download(listed: ListedRun) -> tuple[RunSpec, dict[str, bytes]]:
    """If it starts from a file: the same from a macrocell named for the run, and that file."""
    if listed.spec.source != "file":
        return listed.spec, {}
    spec = replace(listed.spec, pattern=f"{listed.slug}.mc")
    text = export_tree(start_tree(replace(spec, flip=())), spec.rule, spec.credit, 0, ".mc")
    return spec, {spec.pattern: text.encode()}
