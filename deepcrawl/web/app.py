"""The application, and what all its views share."""

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export.html import asked_for
from deepcrawl.store import Store
from deepcrawl.store.pool import timestamp
from deepcrawl.web.guard import protect
from deepcrawl.web.redraw import controls, short_name
from deepcrawl.web.views import views


def create_app(store: Store) -> Flask:
    """The review page as a WSGI application."""
    app = Flask(__package__)
    app.extensions["store"] = store
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        asked_for=asked_for,
        controls=controls,
        short_name=short_name,
        number="{:,}".format,
        timestamp=timestamp,
    )
    protect(app)
    app.register_blueprint(views)
    app.register_error_handler(HTTPException, lambda error: _plain(error.description, error.code))
    app.register_error_handler(DeepcrawlError, lambda error: _plain(str(error), 503))
    return app


def _plain(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")
