"""The studies that a server has in hand."""

import threading

from flask import current_app

from api.service import service
from study.collect.store import Study, location_file
from study.design.folder import StudyFolder

_LOADING = threading.Lock()


def running_study(name: str) -> Study:
    """Loaded on first use, and again if its folder has been replaced or its database's URL edited."""
    folder = StudyFolder(service().workspace, name)
    loaded: dict[str, tuple[object, Study]] = current_app.extensions.setdefault("studies", {})
    try:
        found = location_file(folder).stat()
        stamp = (found.st_ino, found.st_mtime_ns)
    except OSError:
        stamp = None
    if name not in loaded or loaded[name][0] != stamp:
        with _LOADING:
            if name in loaded and loaded[name][0] != stamp:
                loaded.pop(name)[1].database.close()
            if name not in loaded:
                loaded[name] = stamp, Study.load(folder)
    return loaded[name][1]
