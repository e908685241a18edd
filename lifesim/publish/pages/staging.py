"""The site while it is built: pages rendered from templates, and the files beside them."""

import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from jinja2 import Environment
from jinja2.bccache import Bucket
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from lifesim import words
from lifesim.api.operation import Result
from lifesim.errors import LifesimError
from lifesim.files import digest
from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.assets import TEMPLATES
from lifesim.publish.config.pattern_files import PatternFiles
from lifesim.publish.config.schema import PageTable
from lifesim.publish.config.site_file import Description, Site
from lifesim.publish.language.evaluate.evaluation import Evaluation
from lifesim.publish.language.html.code_blocks import excerpt
from lifesim.publish.language.html.markdown import render_notes
from lifesim.publish.pages.links import Links, from_root
from lifesim.publish.pages.minify import minify_css
from lifesim.publish.pages.search_index import Index
from lifesim.words.html import install_i18n

SITE_PREVIEW = "preview.png"
_WORDS = {it: getattr(words, it) for it in words.__all__ if it != "load"}  # which reads files
_ASSET_OR_COMMENT = re.compile(
    r'(<link rel="stylesheet" href="[^"]+">|<script defer src="[^"]+"></script>)|<!--.*?-->', re.S
)


class Page(NamedTuple):
    """What a page knows about itself."""

    path: str
    preview: str

    @property
    def address(self) -> str:
        """Its address below the site's."""
        return quote(self.path.removesuffix("index.html"))


class _Compiled(jinja2.BytecodeCache):
    """Templates compiled by earlier builds in this process. Jinja checks that the text is equal."""

    def __init__(self) -> None:
        self._kept: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._kept.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


class Staging:
    """The site so far. Files wait on disk, so memory does not grow with the site."""

    def __init__(self, templates: jinja2.BaseLoader, site: Site, **shared: Any) -> None:
        self.files: dict[str, Path] = {}
        self.pages: dict[str, Page] = {}
        self.recent: dict[
            str, Path | str
        ] = {}  # what was added since this was cleared, or its hash
        self.warnings: list[str] = []
        self._numbers = count()
        self.links = Links()
        self.index = Index()
        self.templates_read: set[Path] = set()
        self.is_lab_required = False  # by a template, since this was last cleared
        self._site = site
        # "lifesim/run.html" is always ours, so that an override can extend what it replaces.
        ours = jinja2.FileSystemLoader(TEMPLATES)
        any_of = jinja2.ChoiceLoader([jinja2.PrefixLoader({"lifesim": ours}), templates])
        self._templates = TemplateSandbox(
            loader=jinja2.FunctionLoader(lambda name: self._read(any_of, name)),
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            bytecode_cache=_COMPILED,
        )
        self._templates.globals.update(shared, site=site, words=_WORDS, excerpt=excerpt)
        self._templates.globals["require_lab"] = self._require_lab
        self._templates.filters["markdown"] = self._markdown
        self._templates.filters["small_css"] = lambda css: Markup(minify_css(css))
        install_i18n(self._templates)

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """What is added as bytes lasts as long as this block."""
        with TemporaryDirectory() as folder:
            self._scratch = Path(folder)
            yield

    def warn(self, message: str) -> None:
        """Tell the author of something that the build passed over."""
        self.warnings.append(message)

    def add(self, folder: str, files: Mapping[str, bytes | Path]) -> None:
        """Add files under a folder, which is "" or ends in a slash."""
        for name, content in files.items():
            self.recent[folder + name] = digest(content) if isinstance(content, bytes) else content
            if isinstance(content, bytes):
                data, content = content, self._scratch / str(next(self._numbers))
                content.write_bytes(data)
            self.files[folder + name] = content

    def claim(self, address: str, path: Path) -> None:
        """Add a file of the author's, at an address that nothing else has."""
        self.recent[address] = path
        if self.files.setdefault(address, path) != path:
            raise LifesimError(f"the site has another file at {address}; choose another name")

    def add_page(
        self, path: str, template: str, preview: str = SITE_PREVIEW, /, **data: Any
    ) -> None:
        """Render a page, and note its links."""
        page = Page(path, preview)
        html = self.render(template, page=page, root=(root := "../" * path.count("/")), **data)
        html = _each_asset_once(html)
        # Whoever wrote the link, it leads to the lab in this page's language.
        html = html.replace(f'href="{root}lab/index.html', f'href="{root}lab/{self.lab_name()}')
        self.pages[path] = page
        self.links.read(path, html)
        settings = data.get("settings") or PageTable()
        if not settings.draft:
            self.index.read(path, template, html, settings.is_searchable)
        self.add("", {path: html.encode()})

    def lab_name(self) -> str:
        """The file in lab/, and in embed/, that is in the current language."""
        tag = words.current().tag.lower()
        return "index.html" if tag == self._site.language.lower() else f"{tag}.html"

    def render(self, template: str, **data: Any) -> str:
        """Fill a template. A mistake in one is reported with its file and line."""
        try:
            return self._templates.get_template(template).render(data)
        except Exception as error:  # an author's template can raise anything
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{it.filename}:{it.lineno}" for it in frames if it.filename[-3:] != ".py"]
            reason = (
                f"no template {error.name}" if isinstance(error, jinja2.TemplateNotFound) else error
            )
            raise LifesimError(f"{(places or [template])[-1]}: {reason}") from error

    def _require_lab(self) -> str:
        """Have the Markdown page that is being rendered load the lab's script. Print nothing."""
        self.is_lab_required = True
        return ""

    def _read(self, loader: jinja2.BaseLoader, name: str) -> tuple[str, str | None, None]:
        text, path, _ = loader.get_source(self._templates, name)
        self.templates_read.add(Path(path or "").resolve())
        return text, path, None

    @jinja2.pass_context
    def _markdown(self, context: jinja2.runtime.Context, text: str) -> Markup:
        if not isinstance(text, Description):
            return render_notes(text)
        slugs = {run.slug for run in self._site.runs}
        return render_notes(text, lambda link: from_root(link, context.get("root", ""), slugs))


def _each_asset_once(html: str) -> str:
    """Every player names what it needs, and a browser would apply or run it each time."""
    first: dict[str, int] = {}

    def kept(tag: re.Match[str]) -> str:
        return "" if tag[1] and first.setdefault(tag[1], tag.start()) < tag.start() else tag[0]

    return _ASSET_OR_COMMENT.sub(kept, html)


_PLAIN = (str, int, float, Fraction, list, tuple, dict, set, frozenset, range)
_MACHINERY = (ModuleType, Environment, Context, JobRunner, Evaluation, PatternFiles)
_OF_ARRAYS = {"tolist", "item", "min", "max", "sum", "mean", "any", "all"}


class TemplateSandbox(SandboxedEnvironment):
    """Jinja's own sandbox allows any public method, such as a path's `write_text`."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Allow data, and the methods of plain values, of Jinja's helpers and of our results."""
        if isinstance(value, _MACHINERY) or not super().is_safe_attribute(obj, attr, value):
            return False
        if isinstance(obj, Result):
            return attr in ("request", "data", *obj.public_facts())
        if not callable(value) or isinstance(obj, _PLAIN):
            return True
        if attr == "save":  # our name for writing a file
            return False
        home = getattr(value, "__module__", None) or ""
        return home.startswith(("lifesim.", "jinja2.")) or attr in _OF_ARRAYS
