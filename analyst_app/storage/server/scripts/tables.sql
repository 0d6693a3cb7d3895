-- What a folder keeps in files and in SQLite's header.

CREATE TABLE format (version integer NOT NULL, log_entries integer NOT NULL);
INSERT INTO format VALUES (0, 0);

CREATE TABLE models (sha256 text PRIMARY KEY, content bytea NOT NULL);

-- `encoder` names the network or model too, so templates of different ones never meet.
-- There is no approximate index: it would miss the neighbours of bad footage.
CREATE TABLE templates (
    encoder text COLLATE "C",
    slot integer,
    template :pgvector.vector NOT NULL,
    PRIMARY KEY (encoder, slot)
);
ALTER TABLE templates ALTER template SET STORAGE MAIN;
CREATE INDEX templates_by_slot ON templates (slot);
CREATE FUNCTION template_bytes(:pgvector.vector) RETURNS bytea
LANGUAGE sql IMMUTABLE RETURN :pgvector.vector_send($1);

ALTER TABLE crops ALTER image SET STORAGE EXTERNAL;  -- They are compressed already.

-- A B-tree cannot hold a long name.
DROP INDEX records_by_name, records_by_office_id;
CREATE INDEX records_by_name ON records USING hash (name_key);
CREATE INDEX records_by_office_id ON records USING spgist (office_id);
