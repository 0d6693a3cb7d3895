"""A stand-in for the model hub, on this machine's loopback interface."""

import hashlib
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

from analyst_app.storage import networks
from tests.support.onnx_files import pooling_network

CONTENT = pooling_network()
SOURCE = replace(
    networks.SFACE,
    network=replace(networks.SFACE.network, sha256=hashlib.sha256(CONTENT).hexdigest()),
    size=len(CONTENT),
)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        if self.path != "/storage":  # The hub too sends large files from another address.
            self.send_response(302)
            self.send_header("Location", "/storage")
            self.end_headers()
            return
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(max(len(CONTENT), len(self.server.content))))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@contextmanager
def local_hub(monkeypatch):
    """Publishes one tiny network as SFace. Set `status` or `content` to spoil the answer."""
    from huggingface_hub import constants, hf_hub_url

    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.content = [], 200, CONTENT
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(networks, "PUBLISHED", (SOURCE,))
        assert hf_hub_url(SOURCE.repository, SOURCE.file).startswith(address)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
