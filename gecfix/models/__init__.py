"""Model folders, and their conversion for CTranslate2."""
