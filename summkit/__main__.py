import sys

from summkit.cli import main

sys.exit(main())
