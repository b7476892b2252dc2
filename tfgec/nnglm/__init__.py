"""The neural network global lexicon model: which words belong in the correction."""
