"""One module for each command, named after it, with a function `command` whose docstring is its help.

`icewatch --help` imports every one of them, so each imports the rest of the project inside its function.
"""
