"""Codes, and the games that are about them: hats, Nim and coin turning."""
