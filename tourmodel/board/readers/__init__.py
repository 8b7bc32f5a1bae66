"""Everything that parses a board: sizes, maps, pictures, facts and graphs."""
