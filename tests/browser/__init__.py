"""A package, so that the browser and its event loop close before the other tests run."""
