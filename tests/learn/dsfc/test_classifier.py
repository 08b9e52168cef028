import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.forms import read_page
from deepcrawl.learn.archive import pack, unpack
from deepcrawl.learn.dsfc import BUILT_IN, Domain, Dsfc
from deepcrawl.learn.verdict import Verdict

DEFAULT, PAPER = Dsfc.shipped(), Dsfc.shipped("paper")
BOX = "<input name=q><button>Search</button>"


def form(title, inside=BOX, host="site.example", text=""):
    html = f"<title>{title}</title><form action=/search>{inside}</form><p>{text or title}"
    return read_page(html, f"http://{host}/").forms[0]


def fields(*labels):
    return "".join(f"<label>{label} <input name=f{n}></label>" for n, label in enumerate(labels))


def verdict(dsfc, form):
    result = Verdict(searchable=True)
    dsfc.tag([form], [result])
    return result


FLIGHT = fields("Flying from", "Flying to", "Departure date", "Passengers", "Nonstop")
ROOM = fields("Destination", "Check-in", "Check-out", "Rooms", "Guests")
CAR = fields("Pick-up location", "Pick-up date", "Drop-off date", "Driver's age")


@pytest.mark.parametrize(
    ("title", "domain"),
    [
        ("Second-hand novels, poetry and paperbacks by thousands of authors", "book"),
        ("Accounting jobs and finance vacancies in Leeds", "job"),
        ("Gebrauchtwagen und Neuwagen vom Autohaus", "auto"),
        ("Películas, estrenos y actores: todo el cine", "movie"),
        ("Песни, альбомы и исполнители", "music"),
        ("招聘网站 - 求职、职位、简历", "job"),
        ("University of Northby: courses, research and student life", None),
        ("Breaking news, politics, sport and weather", None),
        ("Guitars, amplifiers and drums: the musical instruments shop", None),
        ("Welcome", None),
    ],
)
def test_a_keyword_box_takes_the_domain_of_its_site(title, domain):
    assert verdict(DEFAULT, form(title)).domain == domain


@pytest.mark.parametrize(
    ("inside", "domain"), [(FLIGHT, "airfare"), (ROOM, "hotel"), (CAR, "rental")]
)
@pytest.mark.parametrize("title", ["Cheap flights, hotels and car hire", "Hotels and resorts"])
def test_forms_side_by_side_keep_their_own_domains(title, inside, domain):
    assert verdict(DEFAULT, form(title, inside)).domain == domain


def test_an_airlines_site_search_is_not_airfare():
    said = verdict(DEFAULT, form("Northern Airways: book flights, baggage and airports"))
    assert (said.domain, said.domain_score) == (None, None)
    assert "asks for none" in said.reason


def test_the_last_query_in_a_box_is_not_the_subject():
    searched = form("Job search: vacancies", "<input name=q value=chemistry>")
    assert verdict(DEFAULT, searched).domain == "job"


def test_only_searchable_forms_are_tagged_and_tagging_again_changes_nothing():
    forms = [form("Vinyl records, albums and songs")] * 2
    verdicts = [Verdict(True, reason="SSCTE: searchable"), Verdict(False, reason="GFC: no")]
    for _ in range(2):
        DEFAULT.tag(forms, verdicts)
    assert verdicts[0].reason.startswith('SSCTE: searchable; DSFC: music, by "')
    assert verdicts[0].reason.count("DSFC") == 1
    assert '"albums"' in verdicts[0].reason
    assert verdicts[1] == Verdict(False, reason="GFC: no")


def test_the_papers_dsfc_reads_the_form_and_not_the_page():
    said = verdict(PAPER, form("Job vacancies and careers", ROOM))
    assert said.domain == "hotel"
    assert '"check"' in said.reason
    assert verdict(PAPER, form("Job vacancies and careers")).domain is None


@pytest.mark.parametrize("dsfc", [DEFAULT, PAPER], ids=["default", "paper"])
@pytest.mark.parametrize(
    ("name", "description", "title"),
    [
        ("science", "scientific databases", "Protein sequences and genome annotation"),
        ("cooking", "recipes", "Rezepte zum Kochen und Backen"),
        ("wine", "wine shops", "Red wine, white wines and champagne from the winery"),
        ("bees", "apiculture and beekeeping", "Beekeepers' supplies for apiculture"),
    ],
)
def test_a_description_makes_a_domain(dsfc, name, description, title):
    described = dsfc.with_domains([Domain(name, description)])
    assert described.names == [*BUILT_IN, name]
    assert verdict(described, form(title)).domain == name
    assert verdict(described, form("Online shop: products, deals and free shipping")).domain is None
    assert verdict(described, form("Hotels", ROOM)).domain == "hotel"
    assert verdict(dsfc, form(title)).domain is None
    assert max(described.topics(title).items(), key=lambda item: item[1])[0] == name
    assert described.telling_words(name, 3)


def test_of_overlapping_domains_the_narrower_wins():
    dsfc = DEFAULT.with_domains([Domain("bio", "biology"), Domain("science", "scientific data")])
    assert verdict(dsfc, form("Protein sequences and genome annotation")).domain == "bio"
    assert verdict(dsfc, form("Telescope images of galaxies and quasars")).domain == "science"
    twins = DEFAULT.with_domains([Domain("a", "wines"), Domain("b", "wines")])
    assert verdict(twins, form("Red wine, white wines and champagne")).domain in ("a", "b")


def test_what_a_description_rules_out_is_not_taken_in():
    dsfc = DEFAULT.with_domains([Domain("cooking", "recipes, but not restaurants")])
    assert verdict(dsfc, form("Restaurants: dining, takeaway and cafe guide")).domain is None


def test_an_example_brings_in_the_pages_that_are_like_it():
    text = "Looms, yarn, wool and weaving patterns"
    example, other = (form(text, host=host) for host in ("a.example", "b.example"))
    assert verdict(DEFAULT.with_domains([Domain("mine", "my suppliers")]), other).domain is None
    taught = DEFAULT.with_domains([Domain("mine", "my suppliers", [example])])
    assert verdict(taught, other).domain == "mine"
    assert verdict(taught, form("Breaking news and politics")).domain is None


def test_labels_are_learned_and_survive_saving():
    parts = "Used cars, Toyota and Ford: car seat covers"
    unrelated = form("Films, actors and trailers", host="c.example")
    assert verdict(DEFAULT, form(parts)).domain == "auto"
    taught = DEFAULT.retrained([form(parts, host="a.example")], [None])
    saved = Dsfc.from_arrays(unpack(pack(taught.to_arrays())))
    said = verdict(saved, form(parts, host="b.example"))
    assert said.domain is None
    assert "labelled form" in said.reason
    assert verdict(saved, unrelated) == verdict(DEFAULT, unrelated)


def test_the_papers_svms_are_retrained():
    odd = form("Home", fields("Shelf", "Accession", "Incipit"))
    assert verdict(PAPER, odd).domain is None
    taught = Dsfc.from_arrays(PAPER.retrained([odd], ["book"]).to_arrays())
    assert verdict(taught, odd).domain == "book"
    assert verdict(taught, form("Home", ROOM)).domain == "hotel"


def test_a_label_for_a_removed_domain_is_ignored():
    page = form("Films, actors and trailers")
    assert verdict(DEFAULT.retrained([page], ["gone"]), page).domain == "movie"


@given(st.text(max_size=80), st.text(max_size=80))
def test_any_text_and_description_give_a_sound_verdict(text, description):
    dsfc = PAPER.with_domains([Domain("own", description, [form(description.replace("<", ""))])])
    said = verdict(dsfc, form(text.replace("<", "")))
    assert said.domain is None or 0.5 <= said.domain_score <= 1
    assert said.reason.isprintable()
    assert 0 <= sum(dsfc.topics(text).values()) <= 1


def test_tagging_imports_no_training_library():
    code = (
        "import sys; from deepcrawl.learn.dsfc import Dsfc; Dsfc.shipped('paper').topics('jobs');"
        "sys.exit(bool({'sklearn', 'scipy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
