"""A fitted model: fitting it, saving it, and applying it to new rows."""
