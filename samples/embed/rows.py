#!/usr/bin/env python3
"""Prints the rows of a view as Python values, through ctypes: rows.py VIEW INPUT..."""
import os
import sys
from contextlib import ExitStack
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p

pk = CDLL("libprofkit.1.dylib" if sys.platform == "darwin" else "libprofkit.so.1")

# Undeclared, ctypes would cut every pointer down to an int.
HANDLE, RESULT, CELL = c_void_p, POINTER(c_void_p), [c_void_p, c_size_t, c_size_t]
for name, returns, takes in [
    ("error_message", c_char_p, [HANDLE]),
    ("error_free", None, [HANDLE]),
    ("loader_new", HANDLE, [HANDLE, RESULT]),
    ("loader_add_path", HANDLE, [HANDLE, c_char_p]),
    ("loader_finish", HANDLE, [HANDLE, RESULT]),
    ("loader_free", None, [HANDLE]),
    ("profile_free", None, [HANDLE]),
    ("view", HANDLE, [HANDLE, c_char_p, HANDLE, RESULT]),
    ("table_rows", c_size_t, [HANDLE]),
    ("table_columns", c_size_t, [HANDLE]),
    ("table_column_name", c_char_p, [HANDLE, c_size_t]),
    ("table_type", c_int, CELL),
    ("table_integer", c_int64, CELL),
    ("table_real", c_double, CELL),
    ("table_text", c_char_p, CELL),
    ("table_free", None, [HANDLE]),
]:
    function = getattr(pk, "pk_" + name)
    function.restype, function.argtypes = returns, takes

# By pk_type: unknown, integer, real, text.
READERS = [
    lambda *cell: None,
    pk.pk_table_integer,
    pk.pk_table_real,
    lambda *cell: pk.pk_table_text(*cell).decode(errors="replace"),
]


class ProfkitError(Exception):
    pass


def check(error):
    if error:
        message = pk.pk_error_message(error).decode(errors="replace")
        pk.pk_error_free(error)
        raise ProfkitError(message)


def rows(view, paths):
    """Returns a dictionary for each row."""
    loader, profile, table = HANDLE(), HANDLE(), HANDLE()
    with ExitStack() as cleanup:
        cleanup.callback(pk.pk_loader_free, loader)
        cleanup.callback(pk.pk_profile_free, profile)
        cleanup.callback(pk.pk_table_free, table)
        check(pk.pk_loader_new(None, byref(loader)))
        for path in paths:
            check(pk.pk_loader_add_path(loader, os.fsencode(path)))
        check(pk.pk_loader_finish(loader, byref(profile)))
        check(pk.pk_view(profile, view.encode(), None, byref(table)))
        names = [pk.pk_table_column_name(table, i).decode() for i in range(pk.pk_table_columns(table))]
        return [
            {name: READERS[pk.pk_table_type(table, row, i)](table, row, i) for i, name in enumerate(names)}
            for row in range(pk.pk_table_rows(table))
        ]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        print(*rows(sys.argv[1], sys.argv[2:]), sep="\n")
    except ProfkitError as error:
        sys.exit(f"rows.py: {error}")
