"""The rivals that an analyst would otherwise use."""
