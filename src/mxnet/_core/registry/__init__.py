"""How an operator is declared: its attributes, its shape and type rules, and its gradient."""
