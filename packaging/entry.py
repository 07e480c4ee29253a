"""What the bundle's programs run."""

import sys

from telltale.backends.local.worker import serve_if_asked
from telltale_app.cli import main

serve_if_asked()
sys.exit(main())
