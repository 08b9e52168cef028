"""The egg that ``scrapyd-deploy`` sends. The package itself is built from pyproject.toml.

Scrapyd imports eggs zipped, which would break data files and migrations. So the nodes install the
package, and this egg only names its settings.
"""

from contextlib import chdir
from tempfile import TemporaryDirectory

from setuptools import setup

# In an empty folder, so that setuptools finds no pyproject.toml and leaves nothing behind.
with TemporaryDirectory() as empty, chdir(empty):
    setup(name="deepcrawl-settings", entry_points={"scrapy": ["settings = deepcrawl.settings"]})
