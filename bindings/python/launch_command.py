#!/usr/bin/env python
"""A wheel installs this as `ndops`. It becomes the native command, which lies in the package."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

# Found and not imported, which would load NumPy.
package = find_spec("ndops")
if package is None or package.origin is None:
    sys.exit("ndops: the Python package that holds this command is not installed")

# Python ignores these two, and the command would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

os.execv(Path(package.origin).parent / "bin/ndops", ["ndops", *sys.argv[1:]])
