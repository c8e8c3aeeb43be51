"""Questions that are all chosen before any reply, which is a problem of set cover."""
