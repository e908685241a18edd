"""What ships with lifesim for every site: templates, style sheets, and excerpts of the model."""

from collections.abc import Mapping
from pathlib import Path

from lifesim.drawing import palette
from lifesim.files import files_under

PACKAGE = Path(__file__).parents[2]
MODEL = PACKAGE / "model"
BESIDE_THE_PACKAGE = ("LICENSE", "README.md", "pyproject.toml")


def shipped_path(name: str) -> Path:
    """A file from the top of the checkout. A wheel has it inside the package."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


TEMPLATES = shipped_path("templates")


def static_files(theirs: Mapping[str, Path]) -> dict[str, Path]:
    """Each name under static/: our files, and over them the author's, given by address."""
    ours = files_under(TEMPLATES / "static")
    return ours | {address.removeprefix("static/"): path for address, path in theirs.items()}


def theme_css(with_cells: bool = True) -> bytes:
    """The palette as CSS variables. Paper always gets the light theme."""
    fixed = {
        "paper": palette.PAPER,
        "ink": palette.INK,
        "born": palette.BORN,
        "died": palette.DIED,
        "mark": palette.MARK,
        "grid-line": palette.GRID_LINE,
        "activity-ramp": ", ".join(palette.ACTIVITY_RAMP),
    }
    light, dark = ({name: both[n] for name, both in palette.THEME.items()} for n in (0, 1))

    def rule(scheme: str, colours: dict[str, str]) -> str:
        variables = "".join(f"  --{name}: {colour};\n" for name, colour in colours.items())
        return f":root {{\n  color-scheme: {scheme};\n{variables}}}\n"

    in_the_dark = f"@media screen and (prefers-color-scheme: dark) {{\n{rule('dark', dark)}}}\n"
    return (rule("light", fixed | light if with_cells else light) + in_the_dark).encode()
