"""Single moves as people write them. `moves` is the way in; each other module is one notation."""
