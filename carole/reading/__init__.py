"""Reading a user's table. Every guess about a file is reported, as a warning of the logger.

file -> Grid (a module for each format) -> without margins -> Sheet (headings) -> Table (cells)
"""
