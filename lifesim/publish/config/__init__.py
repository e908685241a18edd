"""What an author asks for: the site file, front matter, and the pages, runs and files they name."""
