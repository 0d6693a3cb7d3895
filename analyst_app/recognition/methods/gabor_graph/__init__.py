"""The Gabor pyramid of Cruz-Llanas et al., and its correspondence search (after Würtz)."""
