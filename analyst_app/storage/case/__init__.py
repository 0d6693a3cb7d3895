"""A case: a hash-chained log, which is its whole state, and the files that the log names."""

from analyst_app.storage.case.case import Case, is_case

__all__ = ["Case", "is_case"]
