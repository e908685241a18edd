"""The functions that a page can call. registry.py lists them."""
