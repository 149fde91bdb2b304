"""Large build timelines: a Ninja log with its graph, and a Gradle trace."""
import heapq
import json
import random
from pathlib import Path

EPOCH_MS = 1_790_000_000_000
GRADLE_TASKS = 5_000


def ninja(directory, steps=200_000, per_library=50, jobs=64):
    """Writes .ninja_log and graph.dot as CMake's builds have them: each library's objects wait, through a phony step,
    for a generated header, and each library for its objects and for two earlier libraries."""
    generator = random.Random(1)
    workers, log, addresses = [0] * jobs, [], iter(range(0x55CB39260000, 1 << 62, 0xA0))
    graph = ['digraph ninja {', 'rankdir="LR"', 'node [fontsize=10, shape=box, height=0.25]', 'edge [fontsize=10]']

    def file(name):
        address = next(addresses)
        graph.append(f'"{address:#x}" [label="{name}"]')
        return address

    def step(name, rule, inputs, duration=None):
        """`inputs` and the result are pairs of an address and the time at which that file is made."""
        output, address, end = file(name), next(addresses), max(made for _, made in inputs)
        graph.append(f'"{address:#x}" [label="{rule}", shape=ellipse]\n"{address:#x}" -> "{output:#x}"')
        graph.extend(f'"{source:#x}" -> "{address:#x}" [arrowhead=none]' for source, _ in inputs)
        if duration is not None:
            start = max(end, heapq.heappop(workers))
            end = start + duration
            heapq.heappush(workers, end)
            log.append((end, f"{start}\t{end}\t{(EPOCH_MS + start) * 10**6}\t{name}\t{generator.getrandbits(64):x}\n"))
        return output, end

    libraries = []
    for library in range(steps // per_library):
        folder = f"components/module{library}"
        header = step(f"{folder}/generated.h", "CUSTOM_COMMAND", [(file(f"/src/{folder}/schema.idl"), 0)], 50)
        order = step(f"cmake_object_order_depends_target_module{library}", "phony", [header])
        objects = [
            step(f"{folder}/CMakeFiles/module{library}.dir/source{n}.cpp.o", "CXX_COMPILER",
                 [(file(f"/src/{folder}/source{n}.cpp"), 0), order], generator.randint(100, 5000))
            for n in range(per_library - 2)
        ]
        needed = generator.sample(libraries, min(2, len(libraries)))
        libraries.append(step(f"lib/libmodule{library}.so", "CXX_LINKER", objects + needed, generator.randint(100, 900)))
    Path(directory, ".ninja_log").write_text("# ninja log v6\n" + "".join(line for _, line in sorted(log)))
    Path(directory, "graph.dot").write_text("\n".join(graph) + "\n}\n")


def write_trace(path, tasks, operations):
    """Writes a trace in which each task has that many operations within it, each with a line of progress."""
    ids, package = iter(range(3, 1 << 62)), "org.gradle.api.internal.tasks.execution."
    name = lambda n: {"nodeType": "TASK", "buildPath": ":", "taskId": n, "taskPath": f":module{n // 20}:task{n % 20}"}
    plan = [{"nodeDependencies": [name(m) for m in {n // 2, n - 1} if 0 <= m < n], "mustRunAfter": [], "task": name(n)}
            for n in range(tasks)]
    with open(path, "w") as out:
        def write(**record):
            out.write(json.dumps(record, separators=(",", ":")) + "\n")

        write(displayName="Run build", details={}, id=1, startTime=EPOCH_MS)
        write(displayName="Calculate task graph", details={"buildPath": ":"}, id=2, parentId=1, startTime=EPOCH_MS)
        write(id=2, result={"requestedTaskPaths": [":assemble"], "taskPlan": plan}, endTime=EPOCH_MS + 500)
        for n in range(tasks):
            task, now = next(ids), EPOCH_MS + 1000 + 100 * n
            write(displayName="Task " + name(n)["taskPath"], details=name(n),
                  detailsClassName=package + "ExecuteTaskBuildOperationDetails", id=task, parentId=1, startTime=now)
            for inner in (next(ids) for _ in range(operations)):
                write(displayName=f"Snapshot task inputs for {name(n)['taskPath']}", details={},
                      detailsClassName=package + "SnapshotTaskInputs$1", id=inner, parentId=task, startTime=now)
                write(details={"category": "org.gradle.api.Task", "logLevel": "LIFECYCLE", "message": "w: unused " * 8},
                      detailsClassName="org.gradle.internal.logging.events.LogEvent", id=inner, time=now)
                write(id=inner, result={"hash": "5f" * 16, "inputValueHashes": {f"property{k}": "c3" * 16 for k in range(4)}},
                      resultClassName=package + "SnapshotTaskInputsResult", endTime=now + 1)
            write(id=task, result={"actionable": True, "skipMessage": None, "upToDateMessages": ["No history."]},
                  resultClassName=package + "ExecuteTaskBuildOperationResult", endTime=now + 90)
        write(id=1, endTime=EPOCH_MS + 1000 + 100 * tasks)


def gradle(directory):
    """Two traces of the same tasks, one about ten times the size of the other."""
    write_trace(Path(directory, "short-log.txt"), GRADLE_TASKS, 3)
    write_trace(Path(directory, "long-log.txt"), GRADLE_TASKS, 40)
