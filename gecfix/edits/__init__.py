"""Edits, and the alignments, tags and instructions that describe them."""
