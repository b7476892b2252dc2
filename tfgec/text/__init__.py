"""From a file's characters to sentences of tokens, and back."""
