"""One module for each format that is written. Each turns one record into text."""
