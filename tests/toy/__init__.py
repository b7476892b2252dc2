"""A model small enough to test the trainer with. `python -m tests.toy` is tfgec with it added."""

ENTRY = ("tests.toy", "ToyRecipe")
