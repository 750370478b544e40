"""Repository-level concerns: config, file discovery, git and baselines."""
