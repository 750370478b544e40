"""The steps from model candidates to findings, and their caches."""
