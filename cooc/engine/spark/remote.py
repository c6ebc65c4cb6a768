"""Reaching a Spark Connect server."""

import socket
from contextlib import suppress
from urllib.parse import urlsplit

from pyspark.sql import SparkSession

from cooc.errors import CoocError

_USUAL_PORT = 15002


def remote_session(url: str) -> SparkSession:
    """Connects to the server. Messages leave out the URL's parameters, which may hold a token."""
    host, port = _host_and_port(url)
    try:
        socket.create_connection((host, port), timeout=15).close()  # Spark's client would go on trying for ten minutes
        return SparkSession.builder.remote(url).getOrCreate()
    except OSError as error:
        raise CoocError(f"No Spark Connect server answers at {host}:{port} ({error}). Check `remote`.") from None
    except ImportError:
        raise CoocError(
            "`remote` needs Spark Connect's client. In cooc's folder, run pip install '.[connect]'."
        ) from None


def _host_and_port(url: str) -> tuple[str, int]:
    with suppress(ValueError):
        address = urlsplit(url.partition(";")[0])
        if address.scheme == "sc" and address.hostname:
            return address.hostname, address.port or _USUAL_PORT
    raise CoocError("`remote` takes a Spark Connect URL, such as sc://host:15002.")
