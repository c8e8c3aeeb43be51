"""The liar game with many replies, with half-lies, or with the goal of keeping a number alive."""
