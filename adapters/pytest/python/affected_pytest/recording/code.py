"""Notes the modules that run and the functions that are entered."""

from __future__ import annotations

import sys
from types import CodeType

from ..places import Place, package_of, place_of
from .paths import path_in
from .usage import Usage

_TOOL_ID = 4
#: `inspect.CO_OPTIMIZED`, which the body of a class or a module lacks.
_IS_FUNCTION = 1
#: Libraries that connect from native code, with the functions that lead there, if Python's.
_NATIVE_CLIENTS: dict[str | None, tuple[str, ...]] = {
    "psycopg2": ("connect",),
    "psycopg": ("connect",),
    "mariadb": ("connect",),
    "MySQLdb": ("__init__",),
    "grpc": ("insecure_channel", "secure_channel", "server"),
    "zmq": ("bind", "connect"),
    **dict.fromkeys(
        ("pyodbc", "pymssql", "cx_Oracle", "oracledb", "ibm_db", "_mysql_connector"), ()
    ),
    **dict.fromkeys(("confluent_kafka", "pycurl", "pylibmc", "_ldap", "couchbase", "uvloop"), ()),
}


class Code:
    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._sees_functions = False

    def start(self) -> None:
        """Python before 3.12 has no way to do this cheaply, so there a loaded file counts whole."""
        if sys.version_info >= (3, 12) and sys.monitoring.get_tool(_TOOL_ID) is None:
            monitoring = sys.monitoring
            disable = monitoring.DISABLE

            def started(code: CodeType, _offset: int) -> object:
                self.ran(code)
                return disable

            monitoring.use_tool_id(_TOOL_ID, "affected")
            monitoring.register_callback(_TOOL_ID, monitoring.events.PY_START, started)
            monitoring.set_events(_TOOL_ID, monitoring.events.PY_START)
            self._sees_functions = True
        self.check()

    def check(self) -> None:
        """A test can turn the watch off."""
        if sys.version_info >= (3, 12):
            self._sees_functions &= sys.monitoring.get_events(_TOOL_ID) != 0
        if not self._sees_functions:
            self._usage.note("whole", "")

    def ran(self, code: CodeType) -> None:
        filename, name = code.co_filename, code.co_name
        place = place_of(filename)
        if place is Place.PROJECT:
            # Classes, comprehensions and annotations belong to the code around them.
            is_named = name == "<lambda>" or not name.startswith(("<", "__annotate__"))
            line = code.co_firstlineno if is_named and code.co_flags & _IS_FUNCTION else 0
            self._usage.note("code", path_in(filename) or filename, line)
        elif place is Place.LIBRARY:
            package = package_of(filename)
            if name == "<module>":
                self._usage.note("library", filename)
                self.loaded(package)
            elif name in _NATIVE_CLIENTS.get(package, ()):
                self._usage.use_service()

    def loaded(self, package: str | None) -> None:
        if package in _NATIVE_CLIENTS and not (_NATIVE_CLIENTS[package] and self._sees_functions):
            self._usage.has_loaded_client = True
            self._usage.use_service()
        elif package == "numba":
            # It runs functions that the interpreter never enters.
            self._usage.note("whole", "")
