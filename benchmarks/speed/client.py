"""HTTP clients. The one for load costs next to nothing: requests are made beforehand, and bodies are not read."""

import re
import selectors
import socket
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection

_LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")
_CLOSE = re.compile(rb"(?i)\r\nconnection: *close")


@dataclass
class _Reply:
    head: bytes = b""
    missing: int | None = None
    closes: bool = False

    def take(self, chunk: memoryview) -> bool:
        """Whether the reply is now whole."""
        if not chunk:
            raise SystemExit("The server closed a connection before it had replied.")
        if self.missing is not None:
            self.missing -= len(chunk)
            return not self.missing
        self.head += chunk
        head, end, body = self.head.partition(b"\r\n\r\n")
        if not end:
            return False
        if not head.startswith(b"HTTP/1.1 200") or not (length := _LENGTH.search(head)):
            raise SystemExit(f"The server replied {self.head[:500]!r}")
        self.missing, self.closes = int(length[1]) - len(body), bool(_CLOSE.search(head))
        return not self.missing


def ask(port: int, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
    """One ordinary request, for when the reply is wanted."""
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        content = reply.read()
    if reply.status >= 400:
        raise SystemExit(f"{method} {path} got {reply.status}: {content[:500]!r}")
    return content


def post_request(path: str, body: bytes) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n".encode() + body


def send_all(port: int, requests: Iterable[bytes], connections: int) -> None:
    """Keeps a request under way on each connection, and opens a new one wherever the server closes it."""
    waiting, buffer = iter(requests), memoryview(bytearray(1 << 20))
    with selectors.DefaultSelector() as selector:

        def send_next(connection: socket.socket | None) -> None:
            if request := next(waiting, None):
                if connection is None:
                    connection = socket.socket()
                    connection.connect(("127.0.0.1", port))
                connection.sendall(request)
                selector.register(connection, selectors.EVENT_READ, (connection, _Reply()))
            elif connection:
                connection.close()

        for _ in range(connections):
            send_next(None)
        while selector.get_map():
            for key, _ in selector.select():
                connection, reply = key.data
                if reply.take(buffer[: connection.recv_into(buffer)]):
                    selector.unregister(connection)
                    if reply.closes:
                        connection.close()
                    send_next(None if reply.closes else connection)
