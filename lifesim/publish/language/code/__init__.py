"""An author's own Python, which a page calls and a worker process runs."""
