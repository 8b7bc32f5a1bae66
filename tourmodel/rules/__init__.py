"""The rules and objectives of a tour, as definitions that use no solver and no move graph."""
