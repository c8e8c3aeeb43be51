"""Good packings and coverings of the words of one length, and refutations of better coverings."""
