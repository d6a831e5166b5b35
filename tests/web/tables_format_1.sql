-- A store of format 1, which every later release must open. Never edit it.
PRAGMA user_version = 1;
CREATE TABLE server (host_key TEXT, port INTEGER);
CREATE TABLE rules (id TEXT PRIMARY KEY, files TEXT);
CREATE TABLE tables (id TEXT PRIMARY KEY, rules TEXT, changed REAL, summary TEXT, fields TEXT);
INSERT INTO server VALUES ('host', 0);
INSERT INTO rules VALUES ('r', '[["gone/fill.game", "game \"Fill\"\nplayers one, two\nboard 2 by 1\npiece mark\nmove drop:\n    choose c in empty\n    place my mark at c\nend full when none(empty): me wins\n", "gone/fill.game"]]');
INSERT INTO tables VALUES ('t', 'r', 1798700000.0,
  '{"title": "Fill", "steps": 1, "standing": "Two to play", "isOver": false, "openedAs": "", "keys": ["first", "second", "watch"]}',
  '{"id": "t", "seats": [{"key": "first", "name": "", "is_hosted": true}, {"key": "second", "name": "Bo", "is_hosted": false}], "watch_key": "watch", "options": {}, "version": 1, "games": 1, "was_laid_open": false, "undo": [], "has_had_guests": true, "caption": "", "is_counterexample": false, "opened_as": "", "file": "", "chosen": {}, "game": "{\"format\": 1, \"game\": \"fill\", \"rules\": \"0\", \"options\": {}, \"seed\": 5, \"position\": null, \"steps\": [\"a1\"], \"players\": [\"human\", \"human\"], \"notes\": [{\"step\": 1, \"by\": \"two\", \"text\": \"a note\"}]}"}');
