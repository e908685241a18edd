"""An author's own picture, as a figure."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from lifesim.errors import LifesimError
from lifesim.publish.config.own_files import is_external
from lifesim.publish.language.evaluate.evaluation import Evaluation, Prose, Widget
from lifesim.publish.language.evaluate.page_figure import PageFigure
from lifesim.publish.language.functions.registry import page_function

_ENDINGS = (".jpg", ".jpeg", ".png", ".gif", ".svg", ".webp", ".avif")


@dataclass
class AuthorImage:
    """What templates/widgets/image.html shows. It is looked up as the page is written."""

    frame: PageFigure
    path: str
    description: Prose

    @property
    def address(self) -> str:
        """Where the page finds it. A missing file is a broken link."""
        link = self.path if is_external(self.path) else quote(self.path)
        return self.frame.page.markdown.address(link, self.frame.line) or ""

    @property
    def can_be_a_preview(self) -> bool:
        """Whether it is a file of this site, of a type that social sites show."""
        return not is_external(self.path) and not self.path.lower().endswith((".svg", ".avif"))

    @property
    def alt(self) -> str:
        """Its description, or else its caption, or else its file's name."""
        said = self.description or self.frame.caption
        return said.plain if said else PurePosixPath(self.path).stem


@page_function
def image(page: Evaluation, path: str, alt: object = "") -> PageFigure:
    """A picture that the build did not make, and so one with no command."""
    if not is_external(path) and not path.lower().endswith(_ENDINGS):
        raise LifesimError(f"image shows a {', '.join(_ENDINGS)} file, not {str(path)!r:.60}")
    frame = PageFigure(page, widget := Widget("image", {}, is_authors_own=True))
    widget.data["picture"] = AuthorImage(frame, str(path), page.prose(alt))
    return frame
