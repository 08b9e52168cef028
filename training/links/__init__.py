"""Building the shipped link model: ``python -m training.links``."""
