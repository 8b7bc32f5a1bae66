"""Run the real command in a fork of a process that has imported the libraries, which are most of its time.

`python warm_command.py SOCKET` serves until its standard input closes. A client sends its streams, its
folder, its environment and the arguments, and gets the exit code.
"""

import json
import os
import runpy
import select
import signal
import socket
import sys
from importlib import import_module

VARIABLE = "TOURMODEL_TEST_SOCKET"
LIBRARIES = ["numpy.ma", "ortools.sat.python.cp_model", "networkx", "PIL.Image", "bs4", "rich.table", "click"]


def call(arguments, streams=(0, 1, 2), folder=".", timeout=900):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(os.environ[VARIABLE])
        socket.send_fds(connection, [b"\n"], streams)
        request = [arguments, os.path.realpath(folder), dict(os.environ)]
        connection.sendall(json.dumps(request).encode() + b"\n")
        return int(connection.recv(16))


def serve(address):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        print("listening", flush=True)
        for name in LIBRARIES:
            import_module(name)
        import_module("numba").njit(lambda: 0)()  # the first compile imports the rest of it
        while True:
            if sys.stdin in select.select([listener, sys.stdin], [], [])[0]:
                return
            with listener.accept()[0] as connection:
                _, streams, *_ = socket.recv_fds(connection, 1, 3)
                with connection.makefile() as lines:
                    request = json.loads(lines.readline())
                ended, running = os.pipe()
                if not (child := os.fork()):
                    break
                for descriptor in (*streams, running):
                    os.close(descriptor)
                reply(connection, child, ended)
    become_command(streams, *request)


def reply(connection, child, ended):
    """A client that gives up takes its command with it."""
    is_abandoned = connection in select.select([connection, ended], [], [])[0]
    os.close(ended)
    if is_abandoned:
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if not is_abandoned:
        connection.sendall(str(code).encode())


def become_command(streams, arguments, folder, environment):
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[0], sys.argv[1:] = folder, arguments
    runpy.run_module("tourmodel", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    serve(sys.argv[1])
