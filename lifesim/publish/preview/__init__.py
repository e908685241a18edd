"""`lifesim serve`: a server, a file watcher, and incremental rebuilds."""
