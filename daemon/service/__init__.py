"""What `rules` keeps on a machine: installing it, and checking that it works."""
