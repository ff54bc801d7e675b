import sys

from icewatch.cli import main

sys.exit(main())
