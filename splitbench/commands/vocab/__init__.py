"""Look inside vocabularies."""
