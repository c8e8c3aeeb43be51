"""The liar game: Paul asks, and Carole may lie a given number of times."""
