"""Driving an engine of any make: its process, and the protocols seen from the GUI's side."""
