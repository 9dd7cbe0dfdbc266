"""The LightningModules, and the loop that runs them."""
