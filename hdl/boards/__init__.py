"""What a core needs around it on a board: a clock, a serial link to the host, and LEDs."""
