-- The derived tables, which views select from. They are private. Every value is an integer: a time is in nanoseconds,
-- and a name, a path or a word is the id of a string, which keeps long text out of SQLite's sorter.

-- For each part (derive.h): its whole, the amounts to one unit, and the resolution of the input.
CREATE TABLE basis(run, part, total, scale, unit, metric, tick);

CREATE TABLE function(run, id, name, file, line, object, self, inclusive, calls, cycle, estimated, overhead);
CREATE TABLE call(run, caller_id, callee_id, caller, callee, calls, cost, estimated, indirect);
CREATE TABLE function_line(run, id, name, object, file, line, self);

-- A row for each place that a phase has in the tree. A spread is for one phase, or for one in a task or an input.
CREATE TABLE phase(run, id, name, root, input, task, count, total, min, max, self);
CREATE TABLE spread(run, id, scope, median, p95, stddev, times);
CREATE INDEX spread_by_phase ON spread(run, id, scope);

-- A report's rank is 1 for the one that comes first. `nested` says that its rows contain each other.
CREATE TABLE report(run, title, rank, nested, total);
CREATE INDEX report_by_title ON report(run, title);
CREATE TABLE report_input(run, title, input, total);
CREATE TABLE pass(run, id, report, name, wrapper, phase, instance, detail, count, wall, user, system, min, max);

CREATE TABLE task(run, id, instance, name, project, outcome, duration);

-- Trees, parents first: the build's, and Memcheck's allocation stacks.
CREATE TABLE branch(run, part, id, parent, depth, kind, item, name, path, count, total, self);

CREATE TABLE record(run, id, rank, kind, message, function, file, line, object, pid, records, occurrences, bytes,
                    blocks, leak, stack, stacks);
CREATE TABLE process(run, id, pid, command, errors, contexts, in_use, allocs, frees, allocated, definite, indirect,
                     possible, reachable);

CREATE TABLE code(run, id, input, input_key, kind, file, file_key, files, lines, code, comment, blank, ir_bytes);

CREATE TABLE input_total(run, id, input, format, producer, complete, metric, unit, scale, total);
