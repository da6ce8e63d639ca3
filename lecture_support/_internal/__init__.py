"""What the package needs and a student does not: checks of input, bits, blocks and names."""
