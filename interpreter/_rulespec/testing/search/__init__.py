"""Finding games that show a fault, and making them short. It does not know what a fault is."""
