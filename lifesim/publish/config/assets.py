"""The files that ship with lifesim for every site: templates, style sheets and the model."""

from collections.abc import Mapping
from pathlib import Path

from lifesim.drawing import palette
from lifesim.files import files_under

PACKAGE = Path(__file__).parents[2]
MODEL = PACKAGE / "model"
BESIDE_THE_PACKAGE = ("LICENSE", "README.md", "pyproject.toml")


def shipped_path(name: str) -> Path:
    """Return the path of a file from the top of the checkout. A wheel has it inside the package."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


TEMPLATES = shipped_path("templates")


def static_files(authors_files: Mapping[str, Path]) -> dict[str, Path]:
    """Return the files under static/ by name. The author's, given by address, replace ours."""
    ours = files_under(TEMPLATES / "static")
    return ours | {address.removeprefix("static/"): path for address, path in authors_files.items()}


def theme_css(with_cells: bool = True) -> bytes:
    """Return the palette as CSS variables. A printed page always gets the light theme."""
    cell_colours = {
        "paper": palette.PAPER,
        "ink": palette.INK,
        "born": palette.BORN,
        "died": palette.DIED,
        "mark": palette.MARK,
        "grid-line": palette.GRID_LINE,
        "activity-ramp": ", ".join(palette.ACTIVITY_RAMP),
    }
    light = {name: colour for name, (colour, _) in palette.THEME.items()}
    dark = {name: colour for name, (_, colour) in palette.THEME.items()}

    def root_rule(scheme: str, colours: dict[str, str]) -> str:
        variables = "".join(f"  --{name}: {colour};\n" for name, colour in colours.items())
        return f":root {{\n  color-scheme: {scheme};\n{variables}}}\n"

    dark_rule = f"@media screen and (prefers-color-scheme: dark) {{\n{root_rule('dark', dark)}}}\n"
    return (root_rule("light", cell_colours | light if with_cells else light) + dark_rule).encode()
