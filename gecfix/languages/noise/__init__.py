"""Language-independent parts of synthetic error generation."""
