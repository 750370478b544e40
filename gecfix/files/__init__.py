"""File decoding, atomic writes and undo records."""
