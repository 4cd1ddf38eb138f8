"""Engine against engine: playing the games, keeping them, and what they prove."""
