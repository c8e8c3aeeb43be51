"""The liar game, solved over positions. docs/liar.md explains the terms."""
