"""Pictures of a position: as text for a terminal, and as SVG."""
