"""What people and programs talk to: protocols, commands, notations, game files, matches."""
