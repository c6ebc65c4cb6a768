"""The explorer as a web application. It answers only to whoever has its key, and reads no file by request."""

import math
import secrets
import unicodedata
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException, SecurityError

from cooc import __version__
from cooc.counts.conditions import shown
from cooc.engine.failures import Fault, explained
from cooc.errors import CoocError
from cooc.explorer import drawings
from cooc.explorer.controls import Query, in_own_words
from cooc.explorer.pages import Page, page_for
from cooc.explorer.panels import Panel
from cooc.explorer.site import Site
from cooc.measures.catalog import MEASURES, uses_sliding_windows
from cooc.measures.meanings import MEANINGS
from cooc.query.settings import KEYNESS
from cooc.query.words import UnknownWord
from cooc.text.output import printable, to_csv

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(site: Site, key: str) -> Flask:
    """Refuses a request without the key in its address or a cookie, since any user can reach the port."""
    app = Flask(__name__)
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters |= {"number": _number, "text": printable, "value": shown, "direction": _direction}
    app.jinja_env.filters["own_words"] = in_own_words
    offered = [name for name in MEASURES if site.counts.settings.sliding_window or not uses_sliding_windows(name)]
    cookie = f"cooc-{secrets.token_hex(4)}"  # a browser keeps no cookies apart by port, and several explorers may run
    known = {"site": site, "link": _link, "draw": drawings, "version": __version__, "meanings": MEANINGS}
    app.jinja_env.globals |= known | {"catalog": MEASURES, "offered": offered, "keyness": KEYNESS}

    def is_key(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), key.encode())

    @app.before_request
    def refuse_strangers() -> Response | None:
        if is_key(request.args.get("key", "")) or is_key(request.cookies.get(cookie, "")):
            return None
        return Response("Open the address that cooc explore printed, with its key.", 403, mimetype="text/plain")

    @app.get("/")
    def page() -> Response | str:
        with explained():
            shown = page_for(site, _query())
            shown.check()
            if "csv" in request.args:
                return _download(shown, request.args["csv"])
            panels = {name: _panel(shown, name) for name in shown.panels}
        return render_template(f"{shown.template}.html", page=shown, **panels)

    @app.get("/suggest")
    def suggest() -> Response:
        return jsonify(site.suggestions(request.args.get("start", "")))

    @app.errorhandler(CoocError)
    @app.errorhandler(Fault)
    def mistake(error: Exception) -> tuple[str, int]:
        unknown = error if isinstance(error, UnknownWord) else None
        status = 400 if isinstance(error, CoocError) else 500
        if unknown:
            status = 404
        return render_template("message.html", message=in_own_words(str(error)), unknown=unknown), status

    @app.errorhandler(HTTPException)
    def elsewhere(error: HTTPException) -> tuple[str, int]:
        if isinstance(error, SecurityError):
            return f"The explorer answers only at {HOST} and localhost.", 400
        return render_template("message.html", message=f"{error.name}. Start from the front page."), error.code or 400

    @app.after_request
    def guarded(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if is_key(request.args.get("key", "")):
            response.set_cookie(cookie, key, httponly=True, samesite="Lax")
        return response

    return app


def _query() -> Query:
    """Returns the address's parameters, without the key and without the empty boxes that a form sends."""
    query = {name: [value for value in values if value.strip()] for name, values in request.args.lists()}
    return {name: values for name, values in query.items() if values and name != "key"}


def _link(*kept: str, **changes: Any) -> str:
    """Returns an address with these parameters of the present one, or "*" for all, and the changes. None drops one."""
    present = {name: values for name, values in _query().items() if "*" in kept or name in kept}
    changed = {name.rstrip("_"): value for name, value in changes.items()}
    return "/?" + urlencode({name: value for name, value in (present | changed).items() if value}, doseq=True)


def _panel(page: Page, name: str) -> Panel:
    try:
        return getattr(page, name)()
    except CoocError as error:
        return Panel(problem=in_own_words(str(error)))


def _download(page: Page, name: str) -> Response:
    if name not in page.panels:
        raise CoocError(f"This page has no table {name!r}. Choose from {', '.join(page.panels)}.")
    panel: Panel = getattr(page, name)()
    columns = panel.answer.columns if panel.answer else []
    text = to_csv(columns, ([row[column] for column in columns] for row in panel.rows))
    return Response(text, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}.csv"})


def _number(value: float | None) -> str:
    if value is None:
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if isinstance(value, int):
        text = f"{value:,}"
    elif 0 < abs(value) < 0.005:
        text = f"{value:.1e}"
    else:
        text = f"{value:,.2f}"
    return text.replace("-", "−")


def _direction(text: str) -> str:
    return "rtl" if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text) else "ltr"
