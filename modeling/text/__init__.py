"""All that happens to a text before and after the network, in NumPy. Nothing here imports torch."""
