import support  # noqa: F401  (puts the checkout on the path, so that one module runs alone)
