"""Why a candidate ranks where it does: what the methods saw, as arrays and pictures."""
