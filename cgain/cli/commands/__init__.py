"""One module for each command: its docstring is its help, and it has `configure` and `run`."""
