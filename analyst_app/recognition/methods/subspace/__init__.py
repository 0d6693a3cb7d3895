"""The papers' methods that compare faces along linear or kernel axes of their pixels."""
