"""The definitions, a family to a module."""
