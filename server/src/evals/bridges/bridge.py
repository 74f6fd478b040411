"""Runs the user's Python scorers and case sources. Each request and each reply is one line of JSON."""

import asyncio
import dataclasses
import importlib.util
import inspect
import json
import numbers
import os
import signal
import sys
import threading
import types
import typing
from concurrent.futures import ThreadPoolExecutor


@dataclasses.dataclass
class Case:
    id: typing.Optional[str] = None
    vars: dict = dataclasses.field(default_factory=dict)
    files: dict = dataclasses.field(default_factory=dict)
    expected: typing.Any = None
    human_label: typing.Any = None

    def model_dump(self):
        return dict(self.__dict__)

    @classmethod
    def model_validate(cls, fields):
        return cls(**fields)


@dataclasses.dataclass
class CasePage:
    cases: typing.Sequence[Case] = ()
    cursor: typing.Any = None


@dataclasses.dataclass
class ScoreResult:
    score: float
    passed: bool
    detail: typing.Optional[str] = None


class BaseCaseSource:
    def count(self):
        return None

    def close(self):
        pass


class Refusal(Exception):
    """Our own complaint, which is passed on without its type."""


def provide_evaling():
    """Files written for evaling import these names from it."""
    names = {kind.__name__: kind for kind in (Case, CasePage, ScoreResult, BaseCaseSource)}
    names["CaseSource"] = BaseCaseSource
    names["EvalingError"] = base = type("EvalingError", (Exception,), {})
    names.update({name: type(name, (base,), {}) for name in ("ConfigError", "ScoringError", "SourceError")})
    for suffix in ("", ".config", ".config.schema", ".errors", ".scorers", ".scorers.base", ".sources"):
        module = sys.modules["evaling" + suffix] = types.ModuleType("evaling" + suffix)
        module.__dict__.update(names)
        if suffix:
            parent, _, name = module.__name__.rpartition(".")
            setattr(sys.modules[parent], name, module)


modules = {}
walks = {}


def function_in(path, name):
    if path not in modules:
        spec = importlib.util.spec_from_file_location(f"goldtrace_file_{len(modules)}", path)
        if spec is None:
            raise Refusal("cannot be imported, because the file does not end in .py")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        sys.path.append(os.path.dirname(path))
        spec.loader.exec_module(module)
        modules[path] = module
    function = getattr(modules[path], name, None)
    if not callable(function):
        raise Refusal("is no function of that file")
    return function


async def run(function, *given):
    """On a thread, so that one that waits holds up no other."""
    result = await asyncio.get_running_loop().run_in_executor(None, function, *given)
    return await result if inspect.isawaitable(result) else result


class Walk:
    """One pass over a source. Cursors stay here, so they may be of any type."""

    def __init__(self, source):
        if not hasattr(source, "fetch"):
            raise Refusal(f"returned a {type(source).__name__}, which has no fetch(cursor, limit)")
        self.source = source
        self.cursor = None
        self.seen = set()

    async def fetch(self, limit):
        if repr(self.cursor) in self.seen:
            raise Refusal("gave the same cursor twice. It must move on, or be None on the last page")
        self.seen.add(repr(self.cursor))
        page = await run(self.source.fetch, self.cursor, limit)
        if not isinstance(page, CasePage):
            raise Refusal(f"fetched a {type(page).__name__}, and not a CasePage")
        cases = list(page.cases)
        if not all(isinstance(case, Case) for case in cases):
            raise Refusal("fetched a page with something that is not a Case")
        self.cursor = page.cursor
        return {"cases": cases, "isLast": page.cursor is None}


async def perform(action, path, name, given):
    if action == "load":
        function_in(path, name)
    elif action == "call":
        return await run(function_in(path, name), *given)
    elif action == "open":
        walks[given[0]] = Walk(function_in(path, name)(**given[1]))
    elif given[0] not in walks:
        raise Refusal("lost its place, because Python ended")
    elif action == "fetch":
        return await walks[given[0]].fetch(given[1])
    elif hasattr(walks[given[0]].source, action):
        return await run(getattr(walks[given[0]].source, action))


def as_json(value):
    if isinstance(value, (Case, ScoreResult)):
        return value.__dict__
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    # NumPy's booleans and arrays.
    return value.tolist() if hasattr(value, "tolist") else str(value)


async def answer(request, replies):
    number = request.pop("id")
    try:
        reply = json.dumps({"id": number, "result": await perform(**request)}, default=as_json)
    except Refusal as refusal:
        reply = json.dumps({"id": number, "error": str(refusal)})
    except BaseException as error:  # A call of sys.exit, too, ends only its own request.
        reply = json.dumps({"id": number, "error": f"raised {type(error).__name__}: {error}"})
    print(reply, file=replies, flush=True)


def read_requests(requests, replies, loop):
    under_way = set()
    for line in requests:
        task = asyncio.run_coroutine_threadsafe(answer(json.loads(line), replies), loop)
        under_way.add(task)
        task.add_done_callback(under_way.discard)
    os._exit(0)


def main():
    # The user's code gets no input, and what it prints goes to stderr.
    requests, replies = open(os.dup(0)), open(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # The parent decides what Ctrl-C means.
    signal.signal(signal.SIGINT, lambda *_: None)
    provide_evaling()
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    loop.set_default_executor(ThreadPoolExecutor(64))
    threading.Thread(target=read_requests, args=(requests, replies, loop), daemon=True).start()
    loop.run_forever()


main()
