"""Thin Wi-Fi between a browser and a server on loopback. It counts every byte, a WebSocket's too."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

PACKET = 8192


class Direction:
    """One way along the link. All connections share its rate."""

    def __init__(self, bits_per_second, delay):
        self.rate, self.delay = bits_per_second / 8, delay
        self.bytes, self.free_at = 0, 0.0

    async def carry(self, reader, writer):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while not writer.is_closing() and (packet := await reader.read(PACKET)):
                self.bytes += len(packet)
                self.free_at = max(self.free_at, loop.time()) + len(packet) / self.rate
                loop.call_at(self.free_at + self.delay, writer.write, packet)
                await asyncio.sleep(self.free_at - loop.time() - self.delay / 2)
        await asyncio.sleep(2 * self.delay)
        writer.close()


class Link:
    def __init__(self, port, megabits, round_trip):
        self.port, self.round_trip = port, round_trip
        self.up, self.down = (Direction(megabits * 1e6, round_trip / 2) for _ in range(2))

    async def connect(self, from_browser, to_browser):
        with suppress(OSError, asyncio.CancelledError):
            await asyncio.sleep(self.round_trip)  # TCP's handshake
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
            await asyncio.gather(
                self.up.carry(from_browser, to_server), self.down.carry(from_server, to_browser)
            )


@contextmanager
def slow_link(url, megabits=4, round_trip=0.1):
    """Gives the link, with the address of its near end as `.url`, and what came down as `.down.bytes`."""
    link = Link(urlsplit(url).port, megabits, round_trip)
    listening, done = threading.Event(), threading.Event()

    async def relay():
        server = await asyncio.start_server(link.connect, "127.0.0.1", 0)
        link.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        listening.set()
        await asyncio.to_thread(done.wait)
        server.close()

    thread = threading.Thread(target=asyncio.run, args=(relay(),))
    thread.start()
    listening.wait()
    try:
        yield link
    finally:
        done.set()
        thread.join()
