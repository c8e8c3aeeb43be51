"""Statements tried on concrete cases, from the catalogue or the user's own."""
