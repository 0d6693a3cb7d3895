-- What a folder keeps in files and in SQLite's header.

CREATE TABLE format (version integer NOT NULL, log_entries integer NOT NULL);
INSERT INTO format VALUES (0, 0);

CREATE TABLE models (sha256 text PRIMARY KEY, content bytea NOT NULL);

-- `encoder` names the network or model too, so templates of different ones never meet.
-- Each usual kind has a table to itself, so that a scan reads no other.
CREATE TABLE templates (
    encoder text COLLATE "C",
    slot integer,
    template :pgvector.vector NOT NULL,
    stored_by text NOT NULL DEFAULT session_user,  -- They are too many to log.
    PRIMARY KEY (encoder, slot)
) PARTITION BY RANGE (encoder);
ALTER TABLE templates ALTER template SET STORAGE MAIN;
CREATE TABLE other_templates PARTITION OF templates DEFAULT WITH (toast_tuple_target = 8160);
DO $$
DECLARE
    kind text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['embedding', 'fine-texture', 'coarse-texture', 'eigenfaces'] LOOP
        EXECUTE format(
            'CREATE TABLE %I PARTITION OF templates FOR VALUES FROM (%L) TO (%L)'
            ' WITH (toast_tuple_target = 8160)',
            replace(kind, '-', '_') || '_templates', kind || '.', kind || '/'
        );
    END LOOP;
END $$;
CREATE INDEX templates_by_slot ON templates (slot);

-- pgvector may be in any schema.
CREATE FUNCTION template_bytes(:pgvector.vector) RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN :pgvector.vector_send($1);
CREATE FUNCTION product(:pgvector.vector, :pgvector.vector) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN :pgvector.inner_product($1, $2);
CREATE FUNCTION squared(:pgvector.vector) RETURNS :pgvector.vector
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN $1 OPERATOR(:pgvector.*) $1;

-- For choosing a search's samples.
CREATE INDEX photos_by_key ON photos (face_key, slot);
CREATE INDEX photos_by_person ON photos (person) INCLUDE (face_key, slot, id);

ALTER TABLE crops ALTER image SET STORAGE EXTERNAL;  -- They are compressed already.

-- A B-tree cannot hold a long name.
DROP INDEX records_by_name, records_by_office_id;
CREATE INDEX records_by_name ON records USING hash (name_key);
CREATE INDEX records_by_office_id ON records USING spgist (office_id);
