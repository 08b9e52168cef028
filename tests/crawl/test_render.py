"""Finding forms and links in real Chromium."""

from itertools import pairwise

from pytest_twisted import ensureDeferred

from tests.crawl.rendering import boxes, bundle, needs_chromium, script, shell, show, show_form
from tests.loopback import Reply, links, redirect, search_form

pytestmark = needs_chromium

REACT = """
const h = React.createElement;
function Search() {
  const [genres, setGenres] = React.useState(null);
  React.useEffect(() => { fetch("/genres").then(r => r.json()).then(setGenres) }, []);
  return genres && h("form", {action: "/books", role: "search"},
    h("input", {name: "react", type: "search", placeholder: "Search by title, author or ISBN"}),
    h("select", {name: "genre", defaultValue: "poetry"}, genres.map(g => h("option", {key: g}, g))),
    h("button", null, "Search"));
}
ReactDOM.createRoot(root).render(h(Search));
"""
VUE = """
Vue.createApp({
  data: () => ({view: location.hash}),
  mounted() { addEventListener("hashchange", () => this.view = location.hash) },
  template: `<a href="#/search">Search</a><a href="/about">About</a>
    <form v-if="view == '#/search'" action="/jobs"><input name="vue" placeholder="Search jobs">`,
}).mount("#root");
"""
COMPONENTS = """
customElements.define("text-field", class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({mode: "open"}).innerHTML =
      `<label for="box"><slot></slot></label><input id="box" name="${this.dataset.name}">`;
  }
});
root.attachShadow({mode: "open"}).innerHTML = `<form action="/find">
  <text-field data-name="shadow">Title</text-field><text-field data-name="by">Author</text-field>
  <input type="hidden" name="attributes" value="&quot;<all>"><button>Search</button></form>`;
"""


@ensureDeferred
async def test_forms_built_by_react_and_vue(crawl, web, stored):
    web.pages = {
        "http://react.test/": '<div id="root"></div><script src="//cdn.test/react"></script>'
        '<script src="/react-dom.js"></script><script src="/app.js"></script>',
        "http://cdn.test/react": redirect("/react@18.js"),
        "http://cdn.test/react@18.js": bundle("react/umd/react.production.min.js"),
        "http://react.test/react-dom.js": bundle("react-dom/umd/react-dom.production.min.js"),
        "http://react.test/app.js": script(REACT),
        "http://react.test/genres": '["crime", "poetry"]',
        "http://vue.test/": shell(VUE, '<script src="/vue.js"></script>'),
        "http://vue.test/vue.js": bundle("vue/dist/vue.global.prod.js"),
        "http://vue.test/about": search_form("static"),
    }
    await crawl("http://react.test/", "http://vue.test/", DEEPCRAWL_RENDER=True)
    assert boxes(stored()) == {"react": True, "vue": True, "static": False}
    [form] = stored(sites=["react.test"])
    assert form["request"]["url"] == "http://react.test/books?react={searchTerms}&genre=poetry"
    assert form["domain"] == "book"
    assert all(web.fetched.count(url) == 1 for url in web.pages)
    assert all(hit.headers["User-Agent"].startswith("deepcrawl/") for hit in web.hits)


@ensureDeferred
async def test_shadow_roots_timers_encodings_and_script_redirects(crawl, web, stored):
    old = shell(show('<form><input name="old"><input type="hidden" name="in" value="é"></form>'))
    web.pages = {
        "http://shadow.test/": shell(COMPONENTS, search_form("x").replace("search", "email")),
        "http://late.test/": shell(f"setTimeout(() => {{ {show_form('late')} }}, 1200)"),
        "http://old.test/": Reply(old, headers={"Content-Type": "text/html; charset=latin1"}),
        "http://moved.test/": shell("location.replace('/en/')"),
        "http://moved.test/en/": search_form("moved"),
    }
    await crawl(*list(web.pages)[:4], DEEPCRAWL_RENDER=True)
    records = {record["fields"][0]["name"]: record for record in stored(everything=True)}
    expected = {"shadow": True, "x": False, "late": True, "old": True, "moved": False}
    assert boxes(records.values()) == expected
    fields = records["shadow"]["fields"]
    assert [field["label"] for field in fields[:2]] == ["Title", "Author"]
    assert fields[2]["value"] == '"<all>'
    assert records["old"]["request"]["url"].endswith("&in=%E9")


@ensureDeferred
async def test_frames_are_pages_that_wait_their_turn(crawl, web, stored):
    frames = "".join(f'<iframe src="{url}"></iframe>' for url in ("/in/", "/hop", "//b.test/"))
    written = f"<iframe srcdoc='{search_form('written')}'></iframe>"
    web.pages = {
        "http://a.test/": shell(show(frames + written)),
        "http://a.test/in/": shell(show('<form action="go"><input name="framed"></form>')),
        "http://a.test/hop": redirect("/end"),
        "http://a.test/end": search_form("redirected"),
        "http://b.test/": search_form("foreign"),
    }
    await crawl("http://a.test/", DEEPCRAWL_RENDER=True, DOWNLOAD_DELAY=0.3)
    records = stored(everything=True)
    assert boxes(records) == {"written": True, "framed": True, "redirected": True, "foreign": False}
    assert "http://a.test/in/go?framed={searchTerms}" in [r["request"]["url"] for r in records]
    hits = [hit for hit in web.hits if hit.url in web.pages and "a.test" in hit.url]
    assert len(hits) == 4
    assert min(later.time - hit.time for hit, later in pairwise(hits)) >= 0.3


@ensureDeferred
async def test_frames_stay_within_the_budget(crawl, web):
    web.fallback = "<p>A frame"
    web.pages = {
        "http://a.test/": shell(show("".join(f"<iframe src=/{n}></iframe>" for n in "abc")))
    }
    await crawl("http://a.test/", DEEPCRAWL_RENDER=True, DEEPCRAWL_MAX_PAGES=2)
    assert len(web.fetched) == 2


@ensureDeferred
async def test_a_site_where_rendering_does_not_pay_is_left_unrendered(crawl, web):
    pages = [f"http://a.test/search-{name}" for name in "abcdef"]
    web.fallback = f"<p>{'How to search well. ' * 20}<script src=/menu.js></script>{links(*pages)}"
    web.pages = {"http://a.test/menu.js": script("")}
    crawler = await crawl("http://a.test/", DEEPCRAWL_RENDER=True)
    assert crawler.stats.get_value("render/pages") == 2
    assert web.fetched.count("http://a.test/menu.js") == 1
    crawler = await crawl("http://a.test/", DEEPCRAWL_RENDER=True, DEEPCRAWL_REVISIT_AFTER=0)
    assert crawler.stats.get_value("render/skipped") == len(pages)
    assert not crawler.stats.get_value("render/pages")
