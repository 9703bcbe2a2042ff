"""The one error for input that cannot be used."""


class Problem(ValueError):
    """Names a cause. Programs read the message; the app words `code` and `facts` in its own languages."""

    def __init__(self, code: str, message: str, **facts: object) -> None:
        super().__init__(message)
        self.code = code
        self.facts = facts
