"""Evaluate a page's tags in a sandbox, and find the jobs that they need."""
