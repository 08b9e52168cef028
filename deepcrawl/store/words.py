"""The text by which the review page finds a form."""

import unicodedata

from deepcrawl.forms import Form

MOST_BYTES = 600  # it is kept in an index, where PostgreSQL limits the size of a row


def searchable_words(form: Form) -> str:
    """The distinct words of the page's title and address, and of the fields."""
    texts = [form.context.title, form.page_url.partition("://")[2].partition("?")[0]]
    for field in form.fields[:50]:
        if field.type != "hidden":
            texts += field.label, field.placeholder, field.name
    words = " ".join(dict.fromkeys(folded(" ".join(texts)).split()))
    return words.encode(errors="ignore")[:MOST_BYTES].decode(errors="ignore")


def folded(text: str) -> str:
    """The text without case, accents and control characters."""
    if text.isascii() and text.isprintable():
        return text.lower()
    letters = unicodedata.normalize("NFKD", " ".join(text.split())).casefold()
    return "".join(c for c in letters if c.isprintable() and not unicodedata.combining(c))
