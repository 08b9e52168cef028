"""Pages per CPU second, against stock Scrapy with Formasaurus on the same replayed pages."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from benchmarks.data import SHARED, unpacked
from benchmarks.processes import cost, replay
from benchmarks.report import print_table

Command = Callable[[Path, int, Path], list[object]]


def baseline(seeds: Path, pages: int, folder: Path) -> list[object]:
    return [SHARED / "tools" / "baseline_spider.py", seeds, pages, folder / "forms.jsonl"]


def deepcrawl(seeds: Path, pages: int, folder: Path) -> list[object]:
    options = ["--delay", 0, "--max-pages", pages, "--db", folder / "deepcrawl.db"]
    return ["-m", "deepcrawl", "crawl", seeds, *options]


def scrapy_crawl(seeds: Path, pages: int, folder: Path) -> list[object]:
    settings = ["DOWNLOAD_DELAY=0", f"DEEPCRAWL_MAX_PAGES={pages}", f"DEEPCRAWL_DB={folder}/s.db"]
    return ["-m", "scrapy", "crawl", "forms", f"-aseeds={seeds}", *(f"-s{s}" for s in settings)]


CRAWLERS: dict[str, Command] = {
    "Scrapy with Formasaurus": baseline,
    "deepcrawl crawl": deepcrawl,
    "scrapy crawl forms": scrapy_crawl,
}


def every_page() -> list[str]:
    root = unpacked("sites")
    files = [file for host in root.iterdir() for file in host.rglob("*") if file.is_file()]
    return sorted(f"http://{quote(str(file.relative_to(root)), safe='/?=&')}" for file in files)


def run(command: Command, urls: list[str]) -> tuple[int, float]:
    """The pages that were served, and the CPU seconds that the crawl took."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (seeds := folder / "seeds.txt").write_text("\n".join(urls))
        with replay(log := folder / "served.tsv") as proxy:
            cpu = cost(*command(seeds, len(urls), folder), proxy=proxy).cpu
        return log.read_text().count("\tGET\t200\t"), cpu


def rate(command: Command, urls: list[str]) -> float:
    """Start-up is taken to be the cost of a crawl of one page."""
    (few, start_up), (pages, cpu) = run(command, urls[:1]), run(command, urls)
    return (pages - few) / (cpu - start_up)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds, urls = parser.parse_args().rounds, every_page()
    measured = [[rate(command, urls) for command in CRAWLERS.values()] for _ in range(rounds)]
    rows = []
    for column, name in enumerate(CRAWLERS):
        pages = statistics.median(rates[column] for rates in measured)
        ratios = sorted(rates[column] / rates[0] for rates in measured)
        spread = f"{statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        rows.append([name, f"{pages:.0f}", spread])
    print_table([f"{len(urls):,} pages", "Pages per CPU second", "Ratio"], rows)


if __name__ == "__main__":
    main()
