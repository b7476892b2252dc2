"""Scorers for corrected text."""
