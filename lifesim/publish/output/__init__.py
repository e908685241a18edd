"""The output folder: lock it, replace it safely, and know when it is up to date."""
