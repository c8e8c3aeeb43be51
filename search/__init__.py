"""Games, solvers and their kernels; strategies as graphs."""
