"""Unmodified programs that read UDP messages, such as the SIP phones of Becker et al."""
