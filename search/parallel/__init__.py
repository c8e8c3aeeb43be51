"""Sharing work between threads, processes and the workers of a Dask cluster."""
