BEGIN TRANSACTION;
CREATE TABLE events (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, revision INTEGER NOT NULL,
    kind TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, undo_to INTEGER, photo INTEGER, detail TEXT NOT NULL,
    PRIMARY KEY (match, revision)
);
INSERT INTO "events" VALUES(1,0,'start','A new game.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,1,2,0,0,0,0,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":0,"clock":null}}',NULL,NULL,'{}');
INSERT INTO "events" VALUES(1,1,'start','Martian Chess is set up.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,1,2,0,0,0,0,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":0,"clock":null}}',0,1,'{"actions": [], "unchecked": false, "advice": [], "choices": [], "opening": true}');
INSERT INTO "events" VALUES(1,2,'turn','Player 1 moves a Pawn from c3 to d4.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":2,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":1,"clock":null}}',1,2,'{"actions": ["1 move c3 d4"], "unchecked": false, "advice": [], "choices": [], "opening": false}');
INSERT INTO "events" VALUES(1,3,'foul','Player 2 moves a Drone from c8 to d7. A Drone moves one or two squares along a rank or a file.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":2,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":1,"clock":null}}',1,3,'{"actions": ["2 move c8 d7"], "unchecked": false, "advice": ["Move a Medium from d7 to c8."], "choices": [{"label": "Let it stand", "state": "{\"game\":\"martian-chess\",\"version\":1,\"state\":{\"is\":\"MartianChess\",\"setup\":{\"is\":\"Setup\",\"game\":\"martian-chess\",\"players\":2,\"options\":[[\"deadlock\",0]],\"stand_ins\":[],\"first\":1},\"turn\":1,\"resigned\":[],\"drawing\":[],\"squares\":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,0,3,2,1,2,3,3,0,0],\"captures\":[[],[]],\"crossing\":null,\"mover\":1,\"clock\":null}}"}], "opening": false}');
CREATE TABLE keepsakes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, body TEXT NOT NULL, jpeg BLOB NOT NULL
);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL, date TEXT NOT NULL, touched INTEGER NOT NULL
);
INSERT INTO "matches" VALUES(1,'martian-chess','',4);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    kept INTEGER NOT NULL, bytes INTEGER NOT NULL, jpeg BLOB NOT NULL
);
INSERT INTO "photos" VALUES(1,1,0,4,X'6A706567');
INSERT INTO "photos" VALUES(2,1,0,4,X'6A706567');
INSERT INTO "photos" VALUES(3,1,0,4,X'6A706567');
CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, seat INTEGER NOT NULL,
    name TEXT NOT NULL, holder TEXT, PRIMARY KEY (match, seat)
);
INSERT INTO "seats" VALUES(1,1,'South',NULL);
INSERT INTO "seats" VALUES(1,2,'North',NULL);
CREATE INDEX matches_by_touch ON matches (touched);
CREATE INDEX photos_by_age ON photos (kept, id, bytes);
CREATE INDEX photos_by_match ON photos (match);
CREATE INDEX keepsakes_by_kind ON keepsakes (kind, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('matches',1);
INSERT INTO "sqlite_sequence" VALUES('photos',3);
COMMIT;
PRAGMA user_version = 2;
