import sys

from conversations.moved import Finder

sys.meta_path.insert(0, Finder())
