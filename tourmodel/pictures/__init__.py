"""Pictures of answers. A layout places the squares, a scene lists the shapes, and a writer draws them."""
