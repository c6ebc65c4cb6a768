"""The Python front end. `cooc` itself exports its names."""
