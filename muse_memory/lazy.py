"""A module that is imported when it is first used, for code that most hooks run only part of."""


class LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        found = getattr(__import__(self._name), attribute)
        setattr(self, attribute, found)
        return found
