import sys

from telltale_training.cli import main

sys.exit(main())
