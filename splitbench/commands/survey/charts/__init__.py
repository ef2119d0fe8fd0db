"""A survey's charts."""
