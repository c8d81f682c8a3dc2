"""Windows of release 1.0 run this module."""

from memorygraph.daemon.server import main

if __name__ == "__main__":
    main()
