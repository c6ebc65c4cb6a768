"""The explorer as a web application. It answers only to whoever has its key, and reads no file by request."""

import secrets

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException, SecurityError

from cooc.engine.failures import Fault, explained
from cooc.errors import CoocError
from cooc.explorer.controls import address_of
from cooc.explorer.downloads import download
from cooc.explorer.pages import page_for
from cooc.explorer.pages.page import Page
from cooc.explorer.site import Site
from cooc.explorer.templating import equip
from cooc.query.concordance.steps import QueryError
from cooc.query.concordance.time_limit import time_limit
from cooc.query.refusals import UnknownWord

HOST = "127.0.0.1"
PAGE_SECONDS, DOWNLOAD_SECONDS = 20, 180  # after which a search of the text is stopped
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
    equip(app.jinja_env, site)
    cookie = f"cooc-{secrets.token_hex(4)}"  # a browser keeps no cookies apart by port, and several explorers may run

    def is_key(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), key.encode())

    @app.before_request
    def refuse_strangers() -> Response | None:
        if is_key(request.args.get("key", "")) or is_key(request.cookies.get(cookie, "")):
            return None
        return Response("Open the address that cooc explore printed, with its key.", 403, mimetype="text/plain")

    @app.get("/")
    def answer() -> Response | tuple[str, int]:
        sent = {name: values for name, values in request.args.lists() if name != "key"}
        page = page_for(site, address_of(sent, site.fields, site.usual_side))
        try:
            with explained(), time_limit(DOWNLOAD_SECONDS if page.is_download else PAGE_SECONDS):
                page.check()
                if page.is_download:
                    return download(page, page.address.text("csv"))
                return render_template(f"{page.template}.html", page=page, **page.answers()), 200
        except (CoocError, Fault) as error:
            return _with_mistake(page, error)

    @app.get("/suggest")
    def suggest() -> Response:
        return jsonify(site.suggestions(request.args.get("start", "")))

    @app.errorhandler(HTTPException)
    def elsewhere(error: HTTPException) -> tuple[str, int]:
        if isinstance(error, SecurityError):
            return f"The explorer answers only at {HOST} and localhost.", 400
        front = page_for(site, address_of({}, site.fields, site.usual_side))
        text, _ = _with_mistake(front, CoocError(f"{error.name}. Start again from here."))
        return text, error.code or 400

    @app.after_request
    def guarded(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if is_key(request.args.get("key", "")):
            response.set_cookie(cookie, key, httponly=True, samesite="Lax")
        return response

    return app


def _with_mistake(page: Page, error: Exception) -> tuple[str, int]:
    """Returns the page with its form as it was sent, and the message in the place of its panels."""
    unknown = error if isinstance(error, UnknownWord) else None
    in_query = error if isinstance(error, QueryError) else None
    text = render_template(f"{page.template}.html", page=page, mistake=str(error), unknown=unknown, in_query=in_query)
    if unknown:
        return text, 404
    return text, 400 if isinstance(error, CoocError) else 500
