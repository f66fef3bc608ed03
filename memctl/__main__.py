"""The `memctl` command: through the resident process where it can be, and otherwise in this one."""

import gc
import os
import sys

from memctl.relay import client

INTERRUPTED = 130
PIPE_CLOSED = 141


def main() -> None:
    try:
        code = _run(sys.argv[1:])
        # An error has been flushed already, and may be that the output cannot be.
        for stream in filter(None, (sys.stdout, sys.stderr) if code < 2 else ()):
            stream.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except BrokenPipeError:
        code = PIPE_CLOSED
    except OSError as error:
        from memctl.cli.main import report_here

        code = report_here(error, sys.argv[1:])
    # Everything is closed by now, and taking the interpreter apart would take longer than a recall.
    os._exit(code)


def _run(argv: list[str]) -> int:
    name = client.command_in(argv)
    if name in client.HOOKS:
        from memctl.relay.hook import run_hook

        run_hook(argv, _run_here)
    served = (name in client.SERVED or client.COMPLETING in os.environ) and client.daemon_allowed()
    relay = client.Relay(argv, client.input_for(argv)) if served else None
    if relay and (code := relay.run()) is not None:
        return code
    if relay is None:
        return _run_here(argv, None, None)
    code = _run_here(argv, relay.stdin, relay.request)
    # Only now, so that it does not take a core from the command that a person is waiting for.
    if name in client.EMBEDDING and code == 0:
        from memctl.relay.start import start_resident

        start_resident(relay.places)
    return code


def _run_here(argv: list[str], stdin: bytes | None, request: str | None) -> int:
    # Starting up makes hundreds of thousands of objects, none of them garbage.
    gc.set_threshold(50_000)
    from memctl.cli.main import run_here

    return run_here(argv, stdin, request)


if __name__ == "__main__":
    main()
