"""Tables and statements, written once for SQLite and PostgreSQL with SQLAlchemy Core.

Importing SQLAlchemy would add a quarter to the window's launch. So other modules import only this
package, and `sql.gallery.STATE` loads its module when it is first used.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["details", "gallery", "log", "tables"]

if TYPE_CHECKING:
    from analyst_app.storage.sql import details, gallery, log, tables
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
