#!/usr/bin/env python
from advisor_site.cli import main

if __name__ == "__main__":
    main()
