"""The language of a page: Markdown, with Jinja tags and TeX."""
