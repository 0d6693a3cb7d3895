"""What a session needs around it, with no Qt."""

from queue import SimpleQueue


class Loop:
    def __init__(self):
        self._calls = SimpleQueue()

    def post(self, call):
        self._calls.put(call)

    def can_call(self, callback):
        return True

    def until(self, condition):
        while not condition():
            self._calls.get(timeout=120)()


class Recent:
    def __init__(self):
        self._folders = {"gallery": [], "case": []}

    def recent(self, kind):
        return self._folders[kind]

    def remember(self, kind, folder):
        self._folders[kind].insert(0, folder.absolute())
