"""The `memctl` command: through the resident process where it can be, and otherwise in this one."""

import os
import sys

from memctl.relay import client

INTERRUPTED = 130
PIPE_CLOSED = 141


def main() -> None:
    try:
        code = _run(sys.argv[1:])
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except BrokenPipeError:
        code = PIPE_CLOSED
    # Everything is closed by now, and taking the interpreter apart would take longer than a recall.
    os._exit(code)


def _run(argv: list[str]) -> int:
    name = client.command_in(argv)
    relay = client.Relay(argv) if name else None
    if relay and (code := relay.run()) is not None:
        return code

    from memctl.cli.main import run_here

    if relay is None:
        return run_here(argv)
    code = run_here(argv, relay.stdin, relay.request)
    # Only now, so that it does not take a core from the command that a person is waiting for.
    if name in client.EMBEDDING and code == 0:
        from memctl.relay.start import start_resident

        start_resident(relay.places)
    return code


if __name__ == "__main__":
    main()
