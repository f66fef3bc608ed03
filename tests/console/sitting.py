"""A person at the console, through Textual's pilot."""

import asyncio
import functools
from contextlib import asynccontextmanager

from textual.events import Paste

from memctl import Store
from memctl.console.app import Console
from memctl.model.caller import Caller, Listener, author_in


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        """Until every call has been answered and drawn."""
        await self.pilot.pause()
        while busy := [worker for worker in self.app.workers if not worker.is_finished]:
            await asyncio.gather(*(worker.wait() for worker in busy), return_exceptions=True)
            await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        self.app.post_message(Paste(text))
        await self.pilot.pause()
        await self.settle()

    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips())

    def line(self, holding):
        """The first line that holds the text, with single spaces."""
        found = [" ".join(each.split()) for each in self.text.splitlines() if holding in each]
        assert found, f"{holding!r} is not on the screen:\n{self.text}"
        return found[0]


@asynccontextmanager
async def at_console(memctl, size=(80, 24), **options):
    env = {**memctl.env, "LANGUAGE": "en"}
    caller = Caller(env=env, cwd=str(memctl.cwd), author=author_in(env), via="cli", listener=Listener())
    with Store.opened_by(caller) as store:
        app = Console(store, **options)
        try:
            async with app.run_test(size=size) as pilot:
                person = Person(pilot)
                await person.settle()
                yield person
        finally:
            app.lanes.close()


def driven(test):
    """Runs an `async def` test."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run
