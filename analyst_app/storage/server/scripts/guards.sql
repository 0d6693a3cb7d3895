-- No transaction commits a change that it has not logged.

UPDATE format SET log_entries = highest_entry();
-- So that entries which are cut from the end of the log are missed.
CREATE FUNCTION count_entries() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp AS $$ BEGIN
    UPDATE format SET log_entries = highest_entry() WHERE log_entries < NEW.number;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER counted AFTER INSERT ON log
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_entries();

-- Or whoever may delete a record, as merging does, could make its photos vanish.
ALTER TABLE photos ADD FOREIGN KEY (record) REFERENCES records DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE records ADD FOREIGN KEY (person) REFERENCES people DEFERRABLE INITIALLY DEFERRED;

-- The arguments are the row's sealed columns. A change to one of them needs an entry about that
-- very row. Any other needs some entry, which says who made it and when.
CREATE FUNCTION require_entry() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp AS $$
DECLARE
    was jsonb;
    becomes jsonb;
    mine text := this_transaction();
    logged boolean;
BEGIN
    IF TG_NARGS > 0 THEN
        was := to_jsonb(OLD);
        becomes := to_jsonb(NEW);
    END IF;
    IF EXISTS (SELECT FROM unnest(TG_ARGV) AS c WHERE was -> c IS DISTINCT FROM becomes -> c) THEN
        logged := EXISTS (
            SELECT FROM log WHERE made_in = mine
                AND about = TG_TABLE_NAME || ' ' || (coalesce(was, becomes) ->> 'id')
        );
    ELSE
        logged := (SELECT made_in = mine FROM log ORDER BY number DESC LIMIT 1);
    END IF;
    IF logged IS NOT TRUE THEN
        RAISE insufficient_privilege
        USING MESSAGE = format('a change to the table %s must be logged', TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END $$;
