"""`tfgec serve`: TF Serving's APIs, LanguageTool's API and a page, in one process."""
