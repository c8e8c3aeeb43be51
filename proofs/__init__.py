"""Running a search and having its certificate checked."""
