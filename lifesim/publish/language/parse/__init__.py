"""Decide what in a page is code, maths, a comment or a tag."""
