"""The demo: sample sites on loopback, and a crawl of them."""
