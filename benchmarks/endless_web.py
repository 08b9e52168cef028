"""A cheap proxy for a made-up web without end: every page has a menu, 20 new links and a form.

python -m benchmarks.endless_web [LATENCY_IN_SECONDS]
"""

import asyncio
import random
import sys
from functools import partial

_WORDS = """river stone market garden letter winter harbour signal paper engine forest window
bridge candle meadow copper lantern valley ribbon anchor pepper saddle tunnel violet walnut
""".split()  # noqa: SIM905
_MENU = "".join(f'<li><a href="/{word}">{word.title()}</a></li>' for word in _WORDS)
_TEXT = f"<p>{' '.join(_WORDS)}.</p>" * 60
_FORM = '<form action="/find"><input type="search" name="{}"><button>Search</button></form>'
# Often enough for no site to be left as barren.
_NEW_FORM_EVERY = 25


def page(url: str) -> bytes:
    chance = random.Random(url)
    names = [chance.choices(_WORDS, k=6) for _ in range(21)]
    links = "".join(f'<p><a href="/{"-".join(n)}">{" ".join(n[:3])}</a></p>' for n in names[1:])
    forms = _FORM.format("q")
    if chance.randrange(_NEW_FORM_EVERY) == 0:
        forms += _FORM.format("_".join(names[0][:3]))
    return f"<title>{names[0][0]}</title><nav>{_MENU}</nav>{forms}{_TEXT}{links}".encode()


async def serve(latency: float, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            url = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1].decode()
            body = b"" if url.endswith("/robots.txt") else page(url)
            if latency:
                await asyncio.sleep(latency)
            head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
            writer.write(head % len(body) + body)
    except (asyncio.IncompleteReadError, OSError):
        writer.close()


async def main(latency: float = 0) -> None:
    server = await asyncio.start_server(partial(serve, latency), "127.0.0.1", 0, backlog=2048)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*map(float, sys.argv[1:])))
