"""Started by `memctl.relay.start` with the number of a listening socket."""

import socket
import sys

from memctl.resident.server import Server

if __name__ == "__main__":
    Server(socket.socket(fileno=int(sys.argv[1]))).serve()
