"""Users' files and DataFrames: reading them, understanding their columns, writing them."""
