"""Results on their way to other people: a folder, a branch, a repository's book, a team bundle."""
