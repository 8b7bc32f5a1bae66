"""The methods that find and improve tours quickly, and prove nothing when they fail."""
