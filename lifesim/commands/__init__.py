"""The command line: flags in, requests, and reports out."""
