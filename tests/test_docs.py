"""The docs' examples run, and they cover every command and setting."""

import re
import shlex
import shutil

import pytest
from typer.main import get_command

from benchmarks.data import ROOT
from deepcrawl import api, settings
from deepcrawl.cli import build_app

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())
PAGE = """<title>Books</title><form action="/find"><label>Title <input name="title"></label>
<label>Author <input name="author"></label><button>Search</button></form>"""

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[path], re.M | re.S)


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


COMMANDS = dict(commands(get_command(build_app())))


@pytest.fixture(scope="module")
def demo_store(tmp_path_factory):
    api.demo(path := tmp_path_factory.mktemp("demo") / "deepcrawl.db")
    return path


@pytest.mark.parametrize("path", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(path, demo_store, tmp_path, monkeypatch):
    shutil.copy(demo_store, tmp_path)
    (tmp_path / "page.html").write_text(PAGE)
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(path, "python"):
        exec(compile(block, path, "exec"), names)


@each_page
def test_command_examples_parse(path):
    for line in "".join(blocks(path, "sh")).replace("\\\n", " ").splitlines():
        if match := re.match(r"(?:\w+=\S+ +)*deepcrawl (.*?)(?: +[|>&].*)?$", line):
            words = shlex.split(match[1], comments=True)
            [name] = [name for name in COMMANDS if tuple(words[: len(name)]) == name]
            COMMANDS[name].make_context(name[-1], words[len(name) :])


@each_page
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        linked = (path.parent / target).resolve() if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[linked].lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("name", COMMANDS, ids=" ".join)
def test_every_command_and_option_is_documented(name):
    assert f"deepcrawl {' '.join(name)}" in MANUAL
    options = [text for option in COMMANDS[name].params for text in option.opts if text[0] == "-"]
    assert [option for option in options if option not in MANUAL] == []


def test_every_setting_and_function_is_documented():
    for name in dir(settings):
        if name.startswith("DEEPCRAWL_"):
            assert f"`{name}`" in PAGES[ROOT / "docs" / "settings.md"]
    for name in dir(api):
        assert callable(getattr(api, name))
        assert name in PAGES[ROOT / "docs" / "python-api.md"]
