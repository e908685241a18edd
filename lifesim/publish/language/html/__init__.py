"""Render Markdown, maths and code as HTML."""
