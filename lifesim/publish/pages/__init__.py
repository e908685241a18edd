"""Render every page and asset into a staging area, and check the links between them."""
