"""Files into tables of cells, before any cell is given a meaning."""
