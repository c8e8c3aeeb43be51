"""Mathematics with no search."""
