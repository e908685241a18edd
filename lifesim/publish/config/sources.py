"""Read all that a site is built from."""

from dataclasses import dataclass
from pathlib import Path

from lifesim.errors import LifesimError
from lifesim.files import files_under
from lifesim.publish.config.library_pages import assign_library_pages
from lifesim.publish.config.own_files import OwnFiles
from lifesim.publish.config.pattern_files import unused_pattern_warnings
from lifesim.publish.config.project import Project
from lifesim.publish.config.run_catalogue import RunCatalogue
from lifesim.publish.config.site_file import Site, read_site
from lifesim.publish.config.site_pages import SitePages, read_pages
from lifesim.words import speaking


@dataclass(frozen=True)
class Sources:
    """The site file, the pages, and the author's other files."""

    site: Site
    pages: SitePages
    own: OwnFiles
    pattern_files: dict[str, Path]  # everything in patterns/, by name
    template_files: dict[str, Path]  # everything in the author's templates/

    def skipped_patterns(self) -> list[str]:
        """Return a warning for each file that a glob found and lifesim does not run."""
        skipped = sorted(self.site.files.skipped.items())
        return [f"{path} was left out: {why}" for path, why in skipped]


def read_sources(project: Project) -> Sources:
    """Read the site. Raise if its site file has mistakes, or if there is nothing to build."""
    # Listed first, so that a file that arrives during the build is not reported as unused.
    patterns = files_under(project.site_file.parent / "patterns")
    templates = files_under(project.template_folders[0])
    site = read_site(project.site_file, project.address)
    with speaking(site.languages[site.language]):
        own = OwnFiles(site)
        pages = read_pages(site, own, RunCatalogue(site.runs), project.drafts)
        sources = Sources(site, pages, own, patterns, templates)
        _require_content(sources)
        addresses = [*pages.files, *(page.path for page in pages.listed)]
        assign_library_pages(pages.catalogue, site.library, addresses)
    return sources


def _require_content(sources: Sources) -> None:
    site, pages = sources.site, sources.pages
    has_pages = pages.read_errors or not all(page.is_ours for page in pages.listed)
    if site.runs or site.surveys or site.article or site.library or has_pages:
        return
    if skipped := sources.skipped_patterns():
        advice = skipped[0]
    elif empty := sorted(path for path in site.files.used if path.is_dir()):
        advice = f"{empty[0]} holds no pattern file, so put one there"
        advice += "".join(
            f" ({warning})" for warning in unused_pattern_warnings(sources.pattern_files, ())
        )
    elif pages.absent:
        advice = next(sources.own.warnings({}), "every page is a draft")
    else:
        advice = "add a [[run]] or a page in pages/, or set article = true"
    raise LifesimError(f"{site.path}: nothing to build; {advice}")
