"""From a site file to a folder of pages. Start at build.py."""
