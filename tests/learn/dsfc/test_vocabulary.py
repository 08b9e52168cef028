import pytest

from deepcrawl.learn.dsfc.vocabulary import Vocabulary

WORDS = ["book", "car", "hire", "car hire", "rent a car", "store", "jobs", "机票", "酒店"]
VOCABULARY = Vocabulary(WORDS, [3, 4])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Car-Hire or a CAR, a car", ["car hire", "car"]),
        ("rent a car hire", ["rent a car", "hire"]),
        ("rent a", []),
        ("bookstores", ["book", "store"]),
        ("njjobs", []),
        ("mybookstore", ["book", "store"]),
        ("bookkeeping", []),
        ("ＢＯＯＫ", ["book"]),
        ("预订机票和酒店", ["机票", "酒店"]),
        ("book" * 1000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_find(text, found):
    assert [WORDS[position] for position in VOCABULARY.find(text)] == found
