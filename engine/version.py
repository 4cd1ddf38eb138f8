"""The version, kept where the handshake can read it without loading package metadata."""

__version__ = "0.3.0"
