"""Speed beside the peers, and accuracy: python -m tests.benchmarks --help"""
