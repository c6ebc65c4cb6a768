"""`cooc explore`: serves the explorer on this machine until it is interrupted."""

import errno
import logging
import socket
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from werkzeug.serving import make_server

from cooc.cli.terminal import show
from cooc.errors import CoocError
from cooc.explorer.app import HOST, create_app
from cooc.explorer.site import Site
from cooc.store.environment import Environment

_USUAL_PORT = 8765


def explore(environment: Environment, arguments: Namespace) -> None:
    app = create_app(Site(environment, arguments.counts, arguments.corpus))
    logging.getLogger("werkzeug").setLevel(logging.INFO if arguments.verbose else logging.ERROR)
    with _listening(arguments.port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        server = make_server(HOST, listener.getsockname()[1], app, threaded=True, fd=listener.fileno())
        show(f"Exploring {arguments.counts} at {address} until you press Ctrl+C.")
        sys.stdout.flush()
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, _USUAL_PORT))
    if not 0 <= (port or 0) <= 65535:
        raise CoocError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = "is in use" if error.errno == errno.EADDRINUSE else "is closed to this user"
        raise CoocError(f"Port {port} {reason}. Choose another --port, or drop it to get a free one.") from None
