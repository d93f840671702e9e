"""Each peer is a program: it takes a task as JSON, and prints an outcome."""
