-- What the server itself keeps in step with the photos. Only the owner may change it otherwise.

-- Everybody who has a face, so that a search's samples are read off an index at any size.
CREATE TABLE sampling (person integer PRIMARY KEY, faces integer NOT NULL, lowest bigint NOT NULL);
INSERT INTO sampling
SELECT person, count(*), min(face_key) FROM photos WHERE slot IS NOT NULL GROUP BY person;
CREATE INDEX sampling_by_key ON sampling ((lowest::float8 * faces), person);
CREATE INDEX sampling_repeated ON sampling (lowest, person) WHERE faces > 1;

-- A plan that was made while the gallery was empty would read whole tables for each new photo.
CREATE FUNCTION follow_photo() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp SET enable_seqscan = off
AS $$ BEGIN
    DELETE FROM sampling WHERE person IN (OLD.person, NEW.person);
    INSERT INTO sampling SELECT person, count(*), min(face_key) FROM photos
    WHERE person IN (OLD.person, NEW.person) AND slot IS NOT NULL GROUP BY person;
    -- The new slot too, or templates could be put there to wait for a colleague's booking.
    IF OLD.slot IS DISTINCT FROM NEW.slot THEN
        DELETE FROM templates WHERE slot IN (OLD.slot, NEW.slot);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER followed AFTER INSERT OR DELETE OR UPDATE OF person, slot, face_key ON photos
FOR EACH ROW EXECUTE FUNCTION follow_photo();
