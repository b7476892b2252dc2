"""The edit tagger behind the fast and accurate systems."""
