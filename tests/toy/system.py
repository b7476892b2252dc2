def load(folder, predictor):
    """The toy corrects nothing, so it hands tests the predictor that it was given."""
    return predictor
