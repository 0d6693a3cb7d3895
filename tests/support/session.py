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
        self._folders = {"gallery": [], "case": [], "watched": [], "alerted": []}

    def recent(self, kind):
        return self._folders[kind]

    listed = recent

    def set_listed(self, name, folder, is_listed):
        others = [each for each in self._folders[name] if each != folder]
        self._folders[name] = others + [folder] * is_listed

    def remember(self, kind, folder):
        self._folders[kind].insert(0, folder)
