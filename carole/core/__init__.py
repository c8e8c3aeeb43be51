"""What every command shares: its declaration, its options, its run and its result."""
