"""Version control for what AI agents remember.

with memctl.Store.open() as store:
    store.remember("Deploys freeze on Fridays")
    store.recall("when can we not deploy?")
"""

__version__ = "0.1.0"
__all__ = ["Client", "Filter", "MemctlError", "Memory", "Store", "Write"]

# Not typing's constant: every command imports this file, and importing typing takes milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memctl.api.remote.client import Client
    from memctl.api.store import Store
    from memctl.model.errors import MemctlError
    from memctl.model.filters import Filter
    from memctl.model.items import Memory
    from memctl.model.versions import Write
else:
    _HOMES = {
        "Client": "api.remote.client",
        "Filter": "model.filters",
        "MemctlError": "model.errors",
        "Memory": "model.items",
        "Store": "api.store",
        "Write": "model.versions",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'memctl' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"memctl.{_HOMES[name]}"), name)
