import sys

from muse_memory.cli.main import main

sys.exit(main())
