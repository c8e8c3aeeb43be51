"""The kernels that hold a set of candidates as bits. They serve any plain table."""
