"""A relay in front of our own server: it counts round trips, and can be slow, mute or cut."""

import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace


class Link:
    def __init__(self, address, latency=0.0):
        self.latency, self.mute, self.round_trips = latency, False, 0
        self.cut_after = None
        """The round trip at which every connection is dropped."""
        self._target, self._ends, self._threads = (address.host, int(address.port)), [], []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = replace(address, port=str(self._listener.getsockname()[1]))
        self._start(self._accept)

    def cut(self, *more):
        for end in (*more, *self._ends):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut(self._listener)
        for thread in self._threads:
            thread.join()
        for end in (self._listener, *self._ends):
            end.close()

    def _start(self, work, *arguments):
        self._threads.append(threading.Thread(target=work, args=arguments))
        self._threads[-1].start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._target)
                answered = [True]
                for source, sink in ((client, server), (server, client)):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._ends.append(source)
                    self._start(self._relay, source, sink, source is client, answered)

    def _relay(self, source, sink, asking, answered):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                begins, answered[0] = asking and answered[0], not asking
                if begins:
                    self.round_trips += 1
                    time.sleep(self.latency)
                if not self.mute:
                    sink.sendall(data)
                if begins and self.round_trips == self.cut_after:
                    self.cut()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
