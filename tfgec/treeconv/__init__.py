"""The tree-convolution preposition classifier."""
