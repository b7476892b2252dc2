"""The neural network joint model: each step of a correction, from the words around it."""
