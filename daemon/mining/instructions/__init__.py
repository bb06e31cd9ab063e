"""Finding instruction files, dating their lines, and keeping the store's snapshots of them current."""
