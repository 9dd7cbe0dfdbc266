"""A saved model on other labelled patients: how well it does, and adapting it to them."""
