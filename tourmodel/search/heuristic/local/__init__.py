"""One local search for every rule and objective: simulated annealing on a cycle cover, with penalties."""
