import sys

from telltale_app.cli import main

sys.exit(main())
