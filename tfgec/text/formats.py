"""The formats that a string can be in."""

from tfgec.errors import TfgecError
from tfgec.text.document import Document
from tfgec.text.prose import plain, tokenized


def parse(text: str | Document, format: str) -> Document:
    """Find the prose of a string in the format `text`, `markdown` or `tokenized`."""
    if isinstance(text, Document):
        return text
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    if format == "text":
        return plain(text)
    if format == "tokenized":
        return tokenized(text)
    if format == "markdown":
        from tfgec.text.markdown import markdown

        return markdown(text)
    raise TfgecError(f"unknown format {format!r}; a string can be text, markdown or tokenized")
