"""Reads an ABNF grammar and its seed messages, and derives and edits parse trees."""

import os

# The rules of abnf's optional Rust backend cannot be walked. It reads this on its first import.
os.environ.setdefault("ABNF_NO_RUST", "1")
