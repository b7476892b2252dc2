"""Phrase-based statistical machine translation, and the reranking of its hypotheses."""
