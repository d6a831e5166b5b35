"""The guided search. Each class adds to the one before, and all are compiled to machine code as one kernel."""
