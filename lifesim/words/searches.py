"""A search's answer in plain words, each with the bounds that it holds within."""

from lifesim.analysis.search import FindQuestion, RewindQuestion
from lifesim.words.messages import t, tn


def search_verdict(
    question: RewindQuestion | FindQuestion,
    outcome: str,
    cells: int | None,
    box_has_parent: bool | None,
) -> str:
    """Return a search's outcome in a sentence or two. `cells` is the population found."""
    if cells is None and outcome == "undecided":
        return tn(
            "Undecided: the budget of {n} conflict ran out before a pattern or a proof was found.",
            "Undecided: the budget of {n} conflicts ran out before a pattern or a proof was found.",
            question.budget,
        )
    if isinstance(question, RewindQuestion):
        sentences = _rewind_sentences(question, cells, box_has_parent)
    else:
        sentences = _find_sentences(question, cells or 0)
    if cells and outcome == "undecided":
        sentences = [_best_so_far_sentence(cells)]
    elif cells and question.fewest:
        sentences.append(t("None within these bounds has fewer cells (proved)."))
    elif cells and question.most:
        sentences.append(t("None within these bounds has more cells (proved)."))
    return " ".join(sentences)


def _best_so_far_sentence(population: int) -> str:
    return tn(
        "Undecided: the best so far has {n} cell, and the budget ran out before it was "
        "proved best.",
        "Undecided: the best so far has {n} cells, and the budget ran out before it was "
        "proved best.",
        population,
    )


def _rewind_sentences(
    question: RewindQuestion, cells: int | None, box_has_parent: bool | None
) -> list[str]:
    if box_has_parent is False:
        return [t("A Garden of Eden: it has no parent, whatever lies outside its box (proved).")]
    if cells:
        found = tn(
            "Found a pattern of {n} cell that becomes exactly this one at generation {at}.",
            "Found a pattern of {n} cells that becomes exactly this one at generation {at}.",
            cells,
            at=question.generations,
        )
        reach = tn(
            "It was sought within {n} cell of this one’s box.",
            "It was sought within {n} cells of this one’s box.",
            question.margin,
        )
        return [found, reach] if question.fewest or question.most else [found]
    not_found = tn(
        "No pattern within {n} cell of its box becomes exactly this one at generation {at} "
        "(proved).",
        "No pattern within {n} cells of its box becomes exactly this one at generation {at} "
        "(proved).",
        question.margin,
        at=question.generations,
    )
    if box_has_parent:
        return [not_found, t("Its box alone does have a parent, so a wider margin may help.")]
    return [
        not_found,
        t("The budget ran out before it was decided whether its box alone has a parent."),
    ]


def _find_sentences(question: FindQuestion, count: int) -> list[str]:
    _, _, width, height = question.region
    x, y = question.shift
    period = question.period
    values = {"period": period, "x": x, "y": y, "box": f"{width} × {height}"}
    if x or y:
        not_found = t(
            "No spaceship of period {period} that moves by ({x}, {y}) stays in a box of {box} "
            "for a whole period (proved).",
            **values,
        )
        found = tn(
            "Found a spaceship of {n} cell and period {period} that moves by ({x}, {y}), "
            "in a box of {box}.",
            "Found a spaceship of {n} cells and period {period} that moves by ({x}, {y}), "
            "in a box of {box}.",
            count,
            **values,
        )
    elif period > 1:
        not_found = t(
            "No oscillator of period {period} stays in a box of {box} (proved).", **values
        )
        found = tn(
            "Found an oscillator of {n} cell and period {period}, in a box of {box}.",
            "Found an oscillator of {n} cells and period {period}, in a box of {box}.",
            count,
            **values,
        )
    else:
        not_found = t("No still life fits in a box of {box} (proved).", **values)
        found = tn(
            "Found a still life of {n} cell, in a box of {box}.",
            "Found a still life of {n} cells, in a box of {box}.",
            count,
            **values,
        )
    sentences = [found if count else not_found]
    if question.symmetry != "none":
        sentences.append(
            t("Only patterns with the symmetry “{name}” were searched.", name=question.symmetry)
        )
    return sentences
