"""The `fl` commands. Each parses its arguments, calls the `Journal` and shows the result."""
