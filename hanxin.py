"""Hanxin, a xiangqi engine. The names in `__all__` are its whole public Python API."""

from engine.version import __version__

__all__ = ["__version__"]

if __name__ == "__main__":
    from engine.main import main

    main()
