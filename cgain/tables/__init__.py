"""Users' tables: from a file or a DataFrame to a schema and numbers, and back."""
