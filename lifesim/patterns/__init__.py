"""The library of patterns, a reader and writer for each format, and placing one in a run."""
