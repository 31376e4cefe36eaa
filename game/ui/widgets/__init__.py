"""What panels are made of. A panel describes itself as plain values; the root shows them."""
