"""Why a patient has this risk, how far it may still move, and which test would move it most."""
