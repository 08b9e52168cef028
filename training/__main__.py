"""Rebuild every shipped model: ``python -m training``."""

from runpy import run_module

# In this order, since the later ones learn from the forms that the first finds searchable.
for package in "searchable", "domains", "links":
    run_module(f"training.{package}", run_name="__main__")
