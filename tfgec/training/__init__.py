"""The one trainer and the one exporter."""
