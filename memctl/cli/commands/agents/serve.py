"""Serve the HTTP API and the web page."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.model.errors import WrongUsage


@command("memctl serve", "memctl serve --open", "memctl serve --host 0.0.0.0 --cert cert.pem --key key.pem")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=7767, show_default=True, help="0 takes any free one."
)
@click.option(
    "--allow-host",
    "hosts",
    metavar="NAME",
    multiple=True,
    help="A name that clients reach it by. Can be repeated.",
)
@click.option("--cert", type=click.Path(), help="Serve HTTPS with this PEM certificate.")
@click.option("--key", type=click.Path(), help="The certificate's key, if it is in a file of its own.")
@click.option("--open", "open_page", is_flag=True, help="Open the web page, signed in by a one-time link.")
def serve(
    app: App, host: str, port: int, hosts: tuple[str, ...], cert: str | None, key: str | None, open_page: bool
) -> None:
    """Serve the API under /api/v1 until interrupted. Each request needs a token; see `memctl token`."""
    import threading
    import webbrowser

    from memctl.server.listening import Server

    if not host.strip():
        raise WrongUsage("the host is empty", hint="Give 0.0.0.0 to listen on every address.")
    if key and not cert:
        raise WrongUsage("--key needs --cert", hint="Give the certificate too.")
    tokens = app.store.tokens.list()
    certificate, key_file = (app.caller.path(each) if each else None for each in (cert, key))
    server = Server(app.store, host, port, hosts=hosts, certificate=certificate, key=key_file)
    if server.is_exposed:
        app.notice("Tokens and memories will cross the network unencrypted. Pass --cert, or use a TLS proxy.")
    if not (tokens or open_page):
        app.notice("There is no token yet. Make one with `memctl token create NAME --write`.")
    link = server.sign_in.link(server.url) if open_page else None
    lines = [f"Serving on {server.url}", *([f"Sign in, once: {link}"] if link else [])]
    app.show({"url": server.url, "link": link}, lines)
    if link:
        # A browser in a terminal keeps this call waiting.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    server.run()
