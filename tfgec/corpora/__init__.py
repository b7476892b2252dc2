"""Readers and downloads for training and test data."""
