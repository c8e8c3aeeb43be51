"""What is done with a saved certificate of any subject: verify, draw, explain and play."""
