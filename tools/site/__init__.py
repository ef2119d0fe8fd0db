"""The steps that build the site."""
