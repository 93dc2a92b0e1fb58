"""Bayesian networks with shift variables: where is the shift, and how is it corrected?"""
