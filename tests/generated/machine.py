"""What the evaluator runs on: threads that take turns, and each PE's memory and channels."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import syntax as s
from arithmetic import Invalid, Scalar

STEP_LIMIT = 3000
# Less than the fabric holds, so a program that ends here cannot deadlock there.
SOCKET_CAPACITY = 4
LONGEST_CALL = 5  # in wavelets


class Stopped(Exception):
    """Unwinds a thread that is still waiting when the run ends."""


@dataclass
class Thread:
    ready: Callable[[], object]
    gives_way: bool  # other tasks may use the core while it waits
    may_rest: bool  # the run may end while it waits
    in_background: bool = False
    turn: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))


class Scheduler:
    """Runs one thread at a time, each until it must wait. The host's threads serve only as coroutines."""

    def __init__(self, youngest_first: bool) -> None:
        self.youngest_first = youngest_first
        self.threads: list[Thread] = []
        self.returned = threading.Semaphore(0)
        self.current: Thread
        self.error: Exception | None = None
        self.stopping = False
        self.steps = 0

    def step(self) -> None:
        self.steps += 1
        if self.steps > STEP_LIMIT:
            raise Invalid("too many steps")

    def start(self, thread: Thread, work: Callable[[], None]) -> None:
        def live() -> None:
            thread.turn.acquire()
            try:
                if not self.stopping:
                    work()
            except Stopped:
                pass
            except Exception as error:
                self.error = error
            self.threads.remove(thread)
            self.returned.release()

        self.threads.insert(0 if self.youngest_first else len(self.threads), thread)
        threading.Thread(target=live, daemon=True).start()

    def pause(self, ready: Callable[[], object]) -> None:
        thread = self.current
        thread.ready = ready
        self.returned.release()
        thread.turn.acquire()
        if self.stopping:
            raise Stopped

    def resume(self, thread: Thread) -> None:
        self.current = thread
        thread.turn.release()
        self.returned.acquire()

    def run(self) -> None:
        while not self.error and (thread := next((t for t in self.threads if t.ready()), None)):
            self.resume(thread)
        stuck = not all(thread.may_rest for thread in self.threads)
        self.stopping = True
        while self.threads:
            self.resume(self.threads[0])
        if self.error or stuck:
            raise self.error or Invalid("a thread is stuck")


def alignment(kind: s.Type) -> int:
    if isinstance(kind, s.Record):
        return max(alignment(member) for _, member in kind.members)
    return kind.words if isinstance(kind, Scalar) else alignment(kind.element)


def round_up(words: int, kind: s.Type) -> int:
    return words + -words % alignment(kind)


def member_offsets(record: s.Record) -> list[int]:
    offsets, end = [], 0
    for _, kind in record.members:
        offsets.append(round_up(end, kind) if record.keyword == "struct" else 0)
        end = offsets[-1] + size(kind)
    return offsets


def size(kind: s.Type) -> int:
    if isinstance(kind, s.Record):
        ends = (offset + size(member) for offset, (_, member) in zip(member_offsets(kind), kind.members))
        return round_up(max(ends), kind)
    return kind.words if isinstance(kind, Scalar) else kind.length * size(kind.element)


class Core:
    """One PE. A word that is not in `memory` is no variable's, and one that is None has no value yet."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.memory: dict[int, int | None] = {s.FLOAT_CONTROL: 0x03c0}
        self.free = 0x10000
        self.busy = False
        self.held = False  # by a wait that gives way only to the background
        self.accumulators: dict[int, tuple[Scalar, int]] = {}

    def mode(self) -> int:
        return (self.memory[s.FLOAT_CONTROL] or 0) & 3

    def allocate(self, kind: s.Type) -> int:
        """Variables lie far apart, so that no access strays from one into the next."""
        self.free += 0x10000
        self.fill(self.free, kind, None)
        return self.free

    def fill(self, address: int, kind: s.Type, word: int | None) -> None:
        self.memory.update(dict.fromkeys(range(address, address + size(kind)), word))

    def load(self, kind: Scalar, address: int) -> int:
        low, high = self.memory.get(address), self.memory.get(address + 1) if kind.words == 2 else 0
        if low is None or high is None or address % kind.words:
            raise Invalid("a read of what was never written")
        return low | high << 16

    def store(self, kind: Scalar, address: int, bits: int) -> None:
        if address + kind.words - 1 not in self.memory or address % kind.words:
            raise Invalid("a write outside every variable")
        self.memory[address] = bits & 0xffff
        if kind.words == 2:
            self.memory[address + 1] = bits >> 16

    def is_free(self, in_background: bool) -> bool:
        return not self.busy and (in_background or not self.held)

    def spawn(self, work: Callable[[], object], gives_way: bool, may_rest: bool = False,
              in_background: bool = False) -> None:
        def task() -> None:
            self.busy = True
            work()
            self.busy = False

        self.scheduler.start(Thread(lambda: self.is_free(in_background), gives_way, may_rest, in_background),
                             task)

    def give_way(self, ready: Callable[[], object], holds: bool = False) -> None:
        may_pass_hold = holds or self.scheduler.current.in_background
        self.busy, self.held = False, self.held or holds
        self.scheduler.pause(lambda: self.is_free(may_pass_hold) and ready())
        self.busy, self.held = True, self.held and not holds

    def wait(self, ready: Callable[[], object]) -> None:
        if not ready():
            self.give_way(ready, holds=not self.scheduler.current.gives_way)


class Channel:
    """What `[]` reads or writes. With no `type`, a read takes its type from its place."""
    type: Scalar | None = None

    def read(self, kind: Scalar) -> int:
        raise Invalid("it cannot be read")

    def write(self, kind: Scalar, bits: int) -> None:
        raise Invalid("it cannot be written")


@dataclass
class Letter:
    """A call of a handler."""
    handler: str
    arguments: list[int]


class Socket(Channel):
    def __init__(self, core: Core) -> None:
        self.core = core
        self.declared: Scalar | None = None
        self.inbox: deque[int | Letter] = deque()
        self.receivers: list[Socket] = []
        self.handlers: dict[str, s.Function] = {}
        self.limit = self.maxpass = self.counted = 0
        self.capacity = SOCKET_CAPACITY

    def post(self, *items: int | Letter) -> None:
        self.core.wait(lambda: all(len(peer.inbox) < self.capacity for peer in self.receivers))
        for peer in self.receivers:
            if peer.counted <= peer.maxpass:
                peer.inbox.extend(items)
            peer.counted = (peer.counted + 1) % (peer.limit + 1)

    def write(self, kind: Scalar, bits: int) -> None:
        self.post(*(bits & 0xffff, bits >> 16)[:kind.words])

    def read(self, kind: Scalar) -> int:
        bits = 0
        for word in range(kind.words):
            self.core.wait(lambda: self.inbox)
            item = self.inbox.popleft()
            if isinstance(item, Letter):
                raise Invalid("a call meets a plain receive")
            bits |= item << 16 * word
        return bits


class Fifo(Channel):
    def __init__(self, core: Core, kind: Scalar, capacity: int) -> None:
        self.core, self.type, self.capacity = core, kind, capacity
        self.items: deque[int] = deque()

    def write(self, kind: Scalar, bits: int) -> None:
        self.core.wait(lambda: len(self.items) < self.capacity)
        self.items.append(bits)

    def read(self, kind: Scalar) -> int:
        self.core.wait(lambda: self.items)
        return self.items.popleft()


class Cursor(Channel):
    """An iterator."""

    def __init__(self, core: Core, kind: Scalar) -> None:
        self.core, self.type = core, kind
        self.addresses: list[int] = []
        self.position = 0

    def advance(self) -> int:
        if not self.addresses:
            raise Invalid("an empty walk")
        self.position += 1
        return self.addresses[(self.position - 1) % len(self.addresses)]

    def write(self, kind: Scalar, bits: int) -> None:
        self.core.store(kind, self.advance(), bits)

    def read(self, kind: Scalar) -> int:
        return self.core.load(kind, self.advance())


class Stream(Channel):
    def __init__(self) -> None:
        self.source = Channel()
        self.slots: dict[int, Channel] = {}

    def read(self, kind: Scalar) -> int:
        if self.source.type not in (None, kind):
            raise Invalid("a walk is read as another type")
        return self.source.read(kind)
