"""The protocol loop. One thread reads, others search, and all decisions are made on this one."""

import threading
from collections.abc import Iterator
from queue import SimpleQueue

from engine.protocols.cecp import Cecp
from engine.protocols.channel import Channel, Line
from engine.protocols.handshake import greeting
from engine.protocols.protocol import Protocol
from engine.protocols.session import Session
from engine.protocols.ucci import Ucci
from engine.protocols.uci import Uci

HANDSHAKES: dict[str, type[Protocol]] = {"ucci": Ucci, "uci": Uci, "xboard": Cecp}
_END_OF_INPUT = Line("", "")


class Loop:
    def __init__(self, channel: Channel, is_fairy: bool) -> None:
        # None only wakes the loop, to look at what has changed.
        self._events: SimpleQueue[Line | None] = SimpleQueue()
        self._channel = channel
        self._session = Session(channel, self._wake, is_fairy)
        self._protocol: Protocol = Uci(self._session)
        self._prepared: str | None = None
        channel.on_broken = self._wake

    def run(self, first: Line, lines: Iterator[Line]) -> None:
        """Go on until `quit`, the end of the input or the loss of the output.

        The first line has had its greeting, if it is owed one.
        """
        self._events.put(first)
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()
        self._dispatch(first)
        self._session.searcher.let_compilers_start()

    def _dispatch(self, first: Line) -> None:
        agenda = self._session.agenda
        while not self._channel.is_broken:
            line = self._events.get()
            agenda.advance()
            if line is _END_OF_INPUT:
                self._finish_bounded_work()
                break
            if line and line.command == "quit":
                self._protocol.quit()
                return
            if line:
                self._handle(line, is_greeted=line is first)
                agenda.advance()
            if not agenda.task:
                self._protocol.on_idle()
        self._protocol.leave()

    def _handle(self, line: Line, is_greeted: bool) -> None:
        if line.command in HANDSHAKES:
            self._protocol.leave()
            self._protocol = HANDSHAKES[line.command](self._session)
            if not is_greeted:
                self._channel.send(*greeting(line.command, self._session.is_fairy))
        else:
            self._protocol.handle(line)
        if self._prepared != self._session.choices.variant:
            self._prepared = self._session.choices.variant
            self._session.searcher.prepare(self._prepared)

    def _finish_bounded_work(self) -> None:
        agenda = self._session.agenda
        while agenda.task and not self._channel.is_broken:
            if agenda.task.is_bounded:
                self._events.get()
            else:
                agenda.task.stop()
            agenda.advance()

    def _read(self, lines: Iterator[Line]) -> None:
        for line in lines:
            self._events.put(line)
        self._events.put(_END_OF_INPUT)

    def _wake(self) -> None:
        self._events.put(None)
