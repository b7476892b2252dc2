"""Word files: their prose, and edits to it as tracked changes with comments."""
