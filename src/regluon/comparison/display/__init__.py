"""A comparison's result as people see it: in a terminal, and as a page."""
