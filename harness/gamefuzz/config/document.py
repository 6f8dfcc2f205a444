"""The former home of `gamefuzz.documents`."""

from gamefuzz.documents import Document, Place, read_document, read_text

__all__ = ["Document", "Place", "read_document", "read_text"]
