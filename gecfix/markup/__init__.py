"""Markup readers, sentence splitting, and the mapping from prose to source offsets."""
