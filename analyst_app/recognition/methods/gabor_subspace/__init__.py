"""`gabor-subspace`: Gabor texture under a learned metric."""
