"""Run jobs in worker processes, and cache their results. Nothing here knows of Life."""
