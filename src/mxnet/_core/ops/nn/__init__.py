"""The operators behind layers and losses."""
