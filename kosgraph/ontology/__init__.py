"""Concepts, labels, languages and hierarchy; checking, comparing and exporting them."""
