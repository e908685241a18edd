"""The Atom feed and the sitemap. Their dates are all the pages', so a rebuild changes nothing."""

import re
from collections.abc import Mapping

from lifesim.publish.config.menu import posts_of
from lifesim.publish.config.site_file import Site
from lifesim.publish.config.site_pages import ListedPage, SitePages
from lifesim.publish.config.sources import Sources
from lifesim.publish.pages.staging import Staging

FEED = "feed.xml"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def feed_posts(site: Site, site_pages: SitePages) -> list[ListedPage]:
    """Return the posts for the feed, which are never drafts, even in a preview.

    A feed's links are absolute, so a site with no address has none.
    """
    return [
        post
        for post in posts_of(site_pages)
        if site.address and not (post.source.settings.draft or post.source.settings.is_hidden)
    ]


def add_feed(staging: Staging, sources: Sources, summaries: Mapping[str, str]) -> None:
    """Add the feed, unless the author has one. `summaries` has each written page's, by its path."""
    posts = [post for post in feed_posts(sources.site, sources.pages) if post.path in summaries]
    if posts and FEED not in sources.pages.files:
        entries = [(post, staging.pages[post.path], summaries[post.path]) for post in posts]
        feed = staging.render(FEED, entries=entries)
        staging.add("", {FEED: _NOT_IN_XML.sub("", feed).encode()})


def add_sitemap(staging: Staging, sources: Sources) -> None:
    """Add the sitemap, without hidden pages. Its links are absolute, so it needs an address."""
    if sources.site.address:
        hidden = {page.path for page in sources.pages.listed if page.source.settings.is_hidden}
        public = sorted(page for path, page in staging.pages.items() if path not in hidden)
        staging.add("", {"sitemap.xml": staging.render("sitemap.xml", pages=public).encode()})
