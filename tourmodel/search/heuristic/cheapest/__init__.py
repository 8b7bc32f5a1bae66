"""The objective `cheapest`, for tours of every square: a travelling salesman problem."""
