"""The parts that the installed package can run. Each takes whether this is a rehearsal, and lists its checks."""
