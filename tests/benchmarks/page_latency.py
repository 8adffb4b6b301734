"""How soon the page's server answers an Othello move while it counts an empty 25×25 Sudoku.

The time runs from sending a move to receiving the state that holds it. The players share one event
loop in this process, and their waiting for it is counted too.
"""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random

import psutil
from websockets.asyncio.client import connect

sys.path.insert(0, str(Path(__file__).parents[1]))
from serving import Server

TARGET_MS = 100
EMPTY = {"text": "." * 625, "seconds": 10}


class Counting:
    """Keeps a count going, and knows its processes apart from the games' workers."""

    def __init__(self, server):
        self.server, self.answers, self.is_wanted = server, [], True
        self.seconds_used = {}

    async def run(self):
        while self.is_wanted:
            status, answer = await asyncio.to_thread(
                self.server.request, "/api/sudoku/count", EMPTY
            )
            if status != 200 or "error" in answer:
                raise RuntimeError(f"the grid is not being counted: {status} {answer}")
            self.answers.append(answer)

    def worker(self):
        """Call it before any game starts."""
        return next(iter(psutil.Process(self.server.process.pid).children()), None)

    def processor_seconds(self, worker):
        for process in worker, *worker.children(recursive=True):
            with suppress(psutil.Error):
                self.seconds_used[process.pid] = sum(process.cpu_times()[:2])
        return sum(self.seconds_used.values())


async def seat(stack, server, room, *greeting):
    address = f"ws://127.0.0.1:{server.port}/api/othello/rooms/{room}"
    socket = await stack.enter_async_context(connect(address, proxy=None, max_queue=None))
    for message in greeting:
        await socket.send(json.dumps(message))
    return socket


async def open_game(stack, server, number, level):
    asked = {"name": f"Host {number}", "level": level}
    _, opened = await asyncio.to_thread(server.request, "/api/othello/rooms", asked)
    room = opened["room"]
    sockets = [await seat(stack, server, room, {"type": "join", "key": opened["key"]})]
    if not level:
        sit = {"type": "sit", "name": f"Guest {number}"}
        sockets.append(await seat(stack, server, room, {"type": "join"}, sit))
    return sockets


async def play(socket, random, pause, times):
    """Random moves, and a rematch after each game."""
    sent = answered = None
    async for text in socket:
        state = json.loads(text)
        if state["type"] == "seat":
            continue
        if state["type"] != "state":
            raise RuntimeError(state["message"])
        if sent and len(state["moves"]) > sent[1]:
            times["move"].append(time.perf_counter() - sent[0])
            is_asked = state["to_move"] and state["players"][state["to_move"]]["level"]
            sent, answered = None, time.perf_counter() if is_asked else None
        elif answered:
            times["reply"].append(time.perf_counter() - answered)
            answered = None
        if state["warning"]:
            times["warnings"].append(state["warning"])
        if state["phase"] == "over" and state["result"]["saved"] is not None:
            if not any(each["rematch"] for each in state["players"].values()):
                if state["you"] == "black" or state["players"]["black"]["level"]:
                    await socket.send('{"type": "rematch"}')
            elif not state["players"][state["you"]]["rematch"]:
                await socket.send('{"type": "rematch"}')
        elif not sent and state["you"] and state["to_move"] == state["you"]:
            await asyncio.sleep(random.uniform(0.5, 1.5) * pause)
            sent = time.perf_counter(), len(state["moves"])
            await socket.send(json.dumps({"type": "move", "square": random.choice(state["legal"])}))
    raise RuntimeError("the server closed a socket")


async def measure(server, options):
    counting, times = Counting(server), {"move": [], "reply": [], "warnings": []}
    async with asyncio.TaskGroup() as tasks, AsyncExitStack() as stack:
        tasks.create_task(counting.run())
        while not (worker := counting.worker()) or counting.processor_seconds(worker) < 2:
            await asyncio.sleep(0.1)
        levels = [options.level if n < options.computer else None for n in range(options.games)]
        games = [await open_game(stack, server, *each) for each in enumerate(levels)]
        players = [
            tasks.create_task(play(socket, Random(seed), options.pause, times))
            for seed, socket in enumerate(socket for game in games for socket in game)
        ]
        before = counting.processor_seconds(worker)
        for _ in range(options.seconds):
            await asyncio.sleep(1)
            used = await asyncio.to_thread(counting.processor_seconds, worker) - before
        counting.is_wanted = False
        for player in players:
            player.cancel()
    return times, used, counting.answers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--computer", type=int, default=0, help="how many are against the computer")
    parser.add_argument("--level", default="hard", help="the computer's")
    parser.add_argument("--pause", type=float, default=0.25, help="mean seconds before each move")
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), stretch=1)
        try:
            times, used, counts = asyncio.run(measure(server, options))
            ranking = server.request("/api/othello/ranking")[1]["ranking"]
        finally:
            server.stop()
    milliseconds = [1000 * seconds for seconds in times["move"]]
    p99 = statistics.quantiles(milliseconds, n=100, method="inclusive")[-1]
    print(
        f"{options.games} games at once, {min(options.computer, options.games)} against the "
        f"computer, for {options.seconds} s: {len(milliseconds)} moves, "
        f"{sum(each['games'] for each in ranking) // 2} games saved\n"
        f"the count used {used:.1f} s of processor time meanwhile; it last gave {counts[-1]}\n"
        f"median {statistics.median(milliseconds):.1f} ms, p99 {p99:.1f} ms, "
        f"max {max(milliseconds):.1f} ms; the target is under {TARGET_MS} ms",
        *sorted(set(times["warnings"])),
        sep="\n",
    )
    if replies := times["reply"]:
        median, most = statistics.median(replies), max(replies)
        print(f"the computer's own move followed after: median {median:.2f} s, max {most:.2f} s")
    if used < options.seconds / 20:
        sys.exit("the grid was hardly being counted, so these times prove nothing")
    sys.exit(max(milliseconds) >= TARGET_MS)


if __name__ == "__main__":
    main()
