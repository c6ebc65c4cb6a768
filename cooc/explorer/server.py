"""Serves the explorer on this machine."""

import errno
import html
import logging
import secrets
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import make_server

from cooc.errors import CoocError
from cooc.explorer.app import HOST, create_app
from cooc.explorer.site import Site

_USUAL_PORT = 8765


class Explorer:
    """A running explorer. Its `address` carries the key, so give that only to those who may read the corpus."""

    def __init__(self, site: Site, port: int | None = None, is_verbose: bool = False) -> None:
        self._site = site
        key = secrets.token_urlsafe(24)
        logging.getLogger("werkzeug").setLevel(logging.INFO if is_verbose else logging.ERROR)
        with _listening(port) as listener:
            port = listener.getsockname()[1]
            self._server = make_server(HOST, port or 0, create_app(site, key), threaded=True, fd=listener.fileno())
        self.address = f"http://{HOST}:{port}/?key={key}"
        self._private = tempfile.TemporaryDirectory(prefix="cooc-")
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)
        self._thread.start()

    def open_in_browser(self) -> None:
        """Opens a private file that leads to the address, since every user can read a browser's command line."""
        page = Path(self._private.name, "open.html")
        address = html.escape(self.address)
        page.write_text(f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open cooc</a>')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    def wait(self) -> None:
        """Returns only once the explorer has been stopped."""
        self._thread.join()

    def stop(self) -> None:
        self._server.shutdown()
        self._private.cleanup()
        self._site.close()

    def __repr__(self) -> str:
        return f"<cooc explorer at {self.address}>"


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, _USUAL_PORT))
        port = 0
    if not 0 <= port <= 65535:
        raise CoocError(f"`port` must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = "is in use" if error.errno == errno.EADDRINUSE else "is closed to this user"
        raise CoocError(f"Port {port} {reason}. Choose another `port`, or drop it to get a free one.") from None
