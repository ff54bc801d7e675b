BEGIN TRANSACTION;
CREATE TABLE events (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, revision INTEGER NOT NULL,
    kind TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, undo_to INTEGER, photo INTEGER, detail TEXT NOT NULL,
    PRIMARY KEY (match, revision)
);
INSERT INTO "events" VALUES(1,0,'start','A new game.','{"game":"zark-city","version":1,"state":{"is":"ZarkCity","setup":{"is":"Setup","game":"zark-city","players":2,"options":[["standard-deck",false],["jokers",2],["card-width",64]],"stand_ins":[],"first":1},"turn":0,"resigned":[],"drawing":[],"deck":{"is":"Deck","unseen":["10-clubs","10-diamonds","10-hearts","10-spades","10-stars","2-clubs","2-diamonds","2-hearts","2-spades","2-stars","3-clubs","3-diamonds","3-hearts","3-spades","3-stars","4-clubs","4-diamonds","4-hearts","4-spades","4-stars","5-clubs","5-diamonds","5-hearts","5-spades","5-stars","6-clubs","6-diamonds","6-hearts","6-spades","6-stars","7-clubs","7-diamonds","7-hearts","7-spades","7-stars","8-clubs","8-diamonds","8-hearts","8-spades","8-stars","9-clubs","9-diamonds","9-hearts","9-spades","9-stars","A","A","A","A","A","J","J","J","J","J","K","K","K","K","K","Q","Q","Q","Q","Q"],"hands":[3,3],"discards":[]},"city":{"is":"City","lots":[]},"starters":{"is":"Secrets","made":[]},"over_limit":null}}',NULL,NULL,'{"seed": 2222066355, "strength": "medium"}');
INSERT INTO "events" VALUES(2,0,'start','A new game.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,1,2,0,0,0,0,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":0,"clock":null}}',NULL,NULL,'{"seed": 2211642153, "strength": "strong", "clock": {"minutes": 5, "increment": 0}}');
INSERT INTO "events" VALUES(1,1,'camera','The host turned the camera to another game.','{"game":"zark-city","version":1,"state":{"is":"ZarkCity","setup":{"is":"Setup","game":"zark-city","players":2,"options":[["standard-deck",false],["jokers",2],["card-width",64]],"stand_ins":[],"first":1},"turn":0,"resigned":[],"drawing":[],"deck":{"is":"Deck","unseen":["10-clubs","10-diamonds","10-hearts","10-spades","10-stars","2-clubs","2-diamonds","2-hearts","2-spades","2-stars","3-clubs","3-diamonds","3-hearts","3-spades","3-stars","4-clubs","4-diamonds","4-hearts","4-spades","4-stars","5-clubs","5-diamonds","5-hearts","5-spades","5-stars","6-clubs","6-diamonds","6-hearts","6-spades","6-stars","7-clubs","7-diamonds","7-hearts","7-spades","7-stars","8-clubs","8-diamonds","8-hearts","8-spades","8-stars","9-clubs","9-diamonds","9-hearts","9-spades","9-stars","A","A","A","A","A","J","J","J","J","J","K","K","K","K","K","Q","Q","Q","Q","Q"],"hands":[3,3],"discards":[]},"city":{"is":"City","lots":[]},"starters":{"is":"Secrets","made":[]},"over_limit":null}}',NULL,NULL,'{}');
INSERT INTO "events" VALUES(2,1,'turn','Player 1 moves a Pawn from c3 to d4.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":2,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,0,3,2,1,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":1,"clock":null}}',0,NULL,'{"by": 1, "actions": ["1 move c3 d4"]}');
INSERT INTO "events" VALUES(2,2,'turn','Player 2 moves a Pawn from c7 to d6.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,1,3,2,0,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":2,"clock":null}}',1,NULL,'{"by": 2, "actions": ["2 move c7 d6"]}');
INSERT INTO "events" VALUES(2,3,'pause','Paused.','{"game":"martian-chess","version":1,"state":{"is":"MartianChess","setup":{"is":"Setup","game":"martian-chess","players":2,"options":[["deadlock",0]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"squares":[0,2,3,3,0,1,2,3,0,1,0,2,0,0,0,1,0,0,0,0,2,1,1,1,3,2,0,0,3,3,2,0],"captures":[[],[]],"crossing":null,"mover":2,"clock":null}}',1,1,'{}');
INSERT INTO "events" VALUES(3,0,'start','A new game.','{"game":"volcano","version":1,"state":{"is":"Volcano","setup":{"is":"Setup","game":"volcano","players":2,"options":[["power-play",true],["many-power-plays",false]],"stand_ins":[],"first":1},"turn":1,"resigned":[],"drawing":[],"stacks":[["y1","y2","y3"],["g1","g2","g3"],["c1","c2","c3"],["x1","x2","x3"],["r1","r2","r3"],["o1","o2","o3"],["p1","p2","p3"],["r1","r2","r3"],["b1","b2","b3"],["o1","o2","o3"],["p1","p2","p3"],["b1","b2","b3"],[],["x1","x2","x3"],["c1","c2","c3"],["y1","y2","y3"],["c1","c2","c3"],["y1","y2","y3"],["o1","o2","o3"],["x1","x2","x3"],["g1","g2","g3"],["r1","r2","r3"],["p1","p2","p3"],["b1","b2","b3"],["g1","g2","g3"]],"caps":[["a2","w1"],["b5","k1"],["c2","k1"],["d4","w1"],["e1","k1"],["e2","w1"]],"captures":[[],[]],"powered":false}}',NULL,NULL,'{"seed": 4167771451, "strength": "medium"}');
CREATE TABLE guests (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, host INTEGER NOT NULL);
INSERT INTO "guests" VALUES(1,'fe5b96118366f90b1762ea757d434d68',1);
INSERT INTO "guests" VALUES(2,'d18c8d368d3e0fb1760f80cd7286e757',0);
CREATE TABLE keepsakes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, body TEXT NOT NULL, jpeg BLOB NOT NULL
);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL, date TEXT NOT NULL, touched INTEGER NOT NULL
, status TEXT NOT NULL DEFAULT 'listed');
INSERT INTO "matches" VALUES(1,'zark-city','',3,'listed');
INSERT INTO "matches" VALUES(2,'martian-chess','2026-12-30',6,'listed');
INSERT INTO "matches" VALUES(3,'volcano','',7,'binned');
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('code','"DRSRF"');
INSERT INTO "notes" VALUES('host-code','"FTHDFJVG"');
INSERT INTO "notes" VALUES('secret-tables','{"version": 1, "seen": [[1, 0]], "put_away": []}');
INSERT INTO "notes" VALUES('posts','{"version": 1, "posts": {"2": [0, 0.0, 0.0, 1.0, 1.0]}, "by": {"2": "fe5b96118366f90b1762ea757d434d68"}}');
INSERT INTO "notes" VALUES('clock:2','{"version": 1, "seconds": [299.78706154500014, 297.5110965119993]}');
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    kept INTEGER NOT NULL, bytes INTEGER NOT NULL, jpeg BLOB NOT NULL
);
INSERT INTO "photos" VALUES(1,2,1,1433,X'FFD8FFE000104A46494600010100000100010000FFDB0043000403030303020403030304040405060A06060505060C0809070A0E0C0F0E0E0C0D0D0F1116130F1015110D0D131A131517181919190F121B1D1B181D16181918FFDB0043010404040605060B06060B18100D101818181818181818181818181818181818181818181818181818181818181818181818181818181818181818181818181818FFC00011080020002003012200021101031101FFC4001F0000010501010101010100000000000000000102030405060708090A0BFFC400B5100002010303020403050504040000017D01020300041105122131410613516107227114328191A1082342B1C11552D1F02433627282090A161718191A25262728292A3435363738393A434445464748494A535455565758595A636465666768696A737475767778797A838485868788898A92939495969798999AA2A3A4A5A6A7A8A9AAB2B3B4B5B6B7B8B9BAC2C3C4C5C6C7C8C9CAD2D3D4D5D6D7D8D9DAE1E2E3E4E5E6E7E8E9EAF1F2F3F4F5F6F7F8F9FAFFC4001F0100030101010101010101010000000000000102030405060708090A0BFFC400B51100020102040403040705040400010277000102031104052131061241510761711322328108144291A1B1C109233352F0156272D10A162434E125F11718191A262728292A35363738393A434445464748494A535455565758595A636465666768696A737475767778797A82838485868788898A92939495969798999AA2A3A4A5A6A7A8A9AAB2B3B4B5B6B7B8B9BAC2C3C4C5C6C7C8C9CAD2D3D4D5D6D7D8D9DAE2E3E4E5E6E7E8E9EAF2F3F4F5F6F7F8F9FAFFDA000C03010002110311003F005D4F5ED66F35ABDD32EB52B069AC2D04E23B78710CA4A244F34D6DB76A260211E66D48B0BF36D57C67CCB369BE2B1E1CBBB178B55B810DD43712ABC204AE7CB63200DF3BB794631FBC2BBA389B7F96F2B559D5EE2C74CF17ADEE996F6C60934E4D465488456CD731C491456DE56EDBF67646B70CDE5EE68F2876B6FF002EA46B732E9D2E97710EA5A9DD4511BA32DACD1ABDC4CF32C1F678D2DEE0F90A926E0D222A890A349BB3866DAA273B5750E5B27D96BD5FAAD5F4DEF6B3660AA53C3D3A6AFEEB4F9975DD2BDF75BAD2E327D365BAF153E91A2699AB5DD9DED9B35B1BABE3B1E194329967732E6446954ABA37CA55632ACE5E2DF9F63A8CCE2E65D2EEEF9AF134EBE7D4EEC67CDBE78666747443BB6C4CF2C849F2D77324A50469B94E95BDC6B5ABCBA745A368F15AC922DBDBC1A75E492182ED7CC4F3A29A231B2430BC6EE81420210EE2447B546869F696DA8EB5733EB36F7375A7DFC12C5025DCB0AAEC54574DF12FEF94233ABAA46531B588DACB1EEE49549D571A92A6DAB25BB6DF47AB7AB6B5D77B175732A14A1C9896E1192F37B5F45A5AD6B79DD7912F88E79ADF59B7B3B65B7D7228CC76BA6CC2528F7B279FE5CA84B1DC2568E4E5FE64591A3036EE6C55BBD2AD4BDDDDC7E1AFB0EAB6CBBAD826649E6774529026C2C55B742A46CC9764986FFBE69C7C3B6D753692BE2DB761736D6F1DB8974EF262F3D7ECFF00EAC4395225F29A1F9022B36E8D70DF756A6ABAC5C9B2B5D5F4EB69AF3479EFC48975ABCEB15D453A4459995644DCC99822DA9BD36EC68FE40A02CC712E118414EF7BFBCEFAEBAB5AF96D6D9FA954684714E15F12EDA37B6F16D2495DB57EC3D767869E79B52BFD5B4CD2E4D3E39E0B8BB8E58E5B36DED194447959C3C8C5FE6230BBA56566DAE1D2EF4D9AD6C6D6EF46BE78A089A29AE8C92B0924BA2CFB044B18599F01FECEE846E000F993C8591659F4ED4AF1145AC2F15FDC69F01D5E356F3658E6F25497558A445863612CFCB1098321DA9B235AABAF4FE25D3ADF52D4E7D7AEAEE785EE9BEC709F2D22D9F6740C8D100AD2BC93472018C2A808559CB859C1D1FDEF3CA4DB97C5ABDB4D55F67A6F7B7E28E9E49CE50A94DC5D3764EFBA7B79FF00C0D7D4FFD9');
CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, seat INTEGER NOT NULL,
    name TEXT NOT NULL, holder TEXT, PRIMARY KEY (match, seat)
);
INSERT INTO "seats" VALUES(1,1,'',NULL);
INSERT INTO "seats" VALUES(1,2,'',NULL);
INSERT INTO "seats" VALUES(2,1,'South',NULL);
INSERT INTO "seats" VALUES(2,2,'Icewatch','icewatch');
INSERT INTO "seats" VALUES(3,1,'',NULL);
INSERT INTO "seats" VALUES(3,2,'',NULL);
CREATE INDEX matches_by_touch ON matches (touched);
CREATE INDEX keepsakes_by_kind ON keepsakes (kind, id);
CREATE INDEX photos_by_match ON photos (match, bytes, kept);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('guests',2);
INSERT INTO "sqlite_sequence" VALUES('matches',3);
INSERT INTO "sqlite_sequence" VALUES('photos',1);
COMMIT;
PRAGMA user_version = 3;
