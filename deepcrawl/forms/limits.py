"""Where reading stops, so that no page can exhaust time, memory or the store."""

PAGE_BYTES = 16 * 2**20
NODES = 400_000  # elements and attributes: so many of forms, and as many of all else
DEPTH = 512
ATTRIBUTES_PER_TAG = 256

FORMS_PER_PAGE = 500
PARTS_PER_FORM = 30
DECLARED_PER_PAGE = 10
CONTROLS_PER_PAGE = 20_000
LINKS_PER_PAGE = 5_000
LINKS_TO_ANOTHER_SITES_HOST = 50  # on one page; a few are enough to enter it

FIELDS_PER_FORM = 5_000
OPTIONS_PER_FORM = 10_000

# In characters.
URL = 8_000
HOST = 260  # the longest name in DNS, and a port
NAME = 500
LABEL = 200
VALUES_PER_FORM = 1_000_000
MARKUP = 100_000
FORM_TEXT = 5_000
PAGE_TEXT = 20_000
