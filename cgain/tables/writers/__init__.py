"""Tables into files, in each format that can be asked for."""
