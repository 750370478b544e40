"""Word files: extract their paragraphs as text, and write edits back as tracked changes."""
