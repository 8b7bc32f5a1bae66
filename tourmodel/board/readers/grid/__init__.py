"""Find a grid in text and cut it into cells. Maps and tours are both read through `cells`."""
