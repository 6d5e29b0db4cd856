"""Prints what decides whether this interpreter can run a project's tests, importing none of it."""

import glob
import importlib.util
import json
import os
import sys

sites = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
# Only a package installed from a folder or URL can change while its version stays the same.
origins = [glob.glob(os.path.join(glob.escape(site), "*", "direct_url.json")) for site in sites]
print(
    json.dumps(
        {
            "executable": sys.executable,
            "version": list(sys.version_info[:3]),
            "hasPytest": importlib.util.find_spec("pytest") is not None,
            "sites": sites,
            "records": sorted(
                os.path.join(os.path.dirname(path), "RECORD") for found in origins for path in found
            ),
        }
    )
)
