"""The page on the model as a whole, and the sheet for one patient."""
