"""deepcrawl finds the search forms that lead into online databases."""

__version__ = "0.1.0"
