"""What a repository's commits teach, and which of them explain some lines."""
