"""What `rules` keeps on a machine: the resident process, installing it, and checking that it works."""
