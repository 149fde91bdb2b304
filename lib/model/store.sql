-- What a store has besides the derived tables: its runs, and their facts (facts.h), from which a run is replayed.
-- These tables are private. Ids are local to a run. A change to either file is a new format version.

CREATE TABLE run(id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, time TEXT, writer TEXT, inputs TEXT, view TEXT,
                 families INTEGER, complete INTEGER);
CREATE INDEX run_by_label ON run(label);

CREATE TABLE string(run INTEGER, id INTEGER, text TEXT);
CREATE UNIQUE INDEX string_by_id ON string(run, id);

CREATE TABLE input(run, path, format, producer, subject, family, flags, tick, elapsed);
CREATE TABLE diagnostic(run, input, text);
CREATE TABLE metric(run, name, family, unit, scale);
CREATE TABLE whole(run, input, metric, total);
CREATE TABLE item(run, kind, name, file, object, serial, flags, line, base);
CREATE TABLE node(run, input, parent, item, instance);
CREATE TABLE cost(run, node, metric, count, total, min, max);
CREATE TABLE attribute(run, node, key, value);
CREATE TABLE series(run, item, input, task, packed BLOB);
CREATE TABLE arc(run, caller, callee, calls);
CREATE TABLE line(run, item, file, line);
CREATE TABLE stack(run, parent, item, line);
CREATE TABLE node_stack(run, node, position, caption, stack);

-- One row holds a metric's amounts for every function (owner 0), arc (1) or line (2), as zigzag varints by id.
CREATE TABLE amounts(run, owner, metric, packed BLOB);

CREATE TABLE function_cost(run, id, name, metric, unit, scale, self, inclusive);
