"""Finding released models and running their networks."""
