"""Scrapy wiring and every default, once."""

DEEPCRAWL_DB = "deepcrawl.db"
