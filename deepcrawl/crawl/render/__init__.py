"""``--render``: reading a page again after its scripts have run. See docs/rendering.md."""
