"""The `hanxin` commands, a module each."""
