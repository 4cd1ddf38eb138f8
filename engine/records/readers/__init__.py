"""Readers turn a file into drafts, and `replay` turns a draft into a record of legal moves."""
