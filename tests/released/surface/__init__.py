"""What release 0c9d685 offered to its users, and the program that recorded it."""
