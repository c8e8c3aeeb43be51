"""The commands, by subject. Each subject also words, explains and plays its own certificates."""
