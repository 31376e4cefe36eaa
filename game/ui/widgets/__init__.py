"""What panels are made of. A panel describes itself as plain values; the desk shows them."""
