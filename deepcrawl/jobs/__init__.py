"""Whole tasks: what the command line, the review page and the Python API call."""
