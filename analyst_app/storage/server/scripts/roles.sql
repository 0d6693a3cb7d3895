-- Four roles, named after the database. Each includes the one before it.

CREATE PROCEDURE make_roles()
LANGUAGE plpgsql SET search_path = face_analyst, pg_temp AS $$
DECLARE
    prefix text := current_database() || '_';
    kind text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['search', 'edit', 'erase', 'administer'] LOOP
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = prefix || kind) THEN
            EXECUTE format('CREATE ROLE %I', prefix || kind);
        END IF;
    END LOOP;
    EXECUTE format($grants$
        GRANT USAGE ON SCHEMA face_analyst TO %1$I;
        GRANT SELECT ON ALL TABLES IN SCHEMA face_analyst TO %1$I;
        GRANT INSERT ON probes TO %1$I;
        GRANT USAGE ON probes_id_seq TO %1$I;
        GRANT EXECUTE ON FUNCTION append_entry TO %1$I;

        GRANT %1$I TO %2$I;
        GRANT INSERT, UPDATE, DELETE ON people, records TO %2$I;
        GRANT INSERT, DELETE ON changes, dismissals TO %2$I;
        GRANT INSERT, UPDATE ON photos TO %2$I;
        GRANT INSERT, UPDATE (image) ON crops TO %2$I;
        GRANT INSERT (encoder, slot, template), DELETE ON templates TO %2$I;
        GRANT UPDATE (people, faces, waiting, digest) ON gallery TO %2$I;
        GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA face_analyst TO %2$I;

        GRANT %2$I TO %3$I;
        GRANT DELETE ON photos, probes TO %3$I;
        GRANT EXECUTE ON FUNCTION blank_hashes TO %3$I;

        GRANT %1$I, %2$I, %3$I TO %4$I WITH ADMIN OPTION;
        GRANT INSERT, DELETE ON models TO %4$I;
        GRANT UPDATE (model) ON gallery TO %4$I;
    $grants$, prefix || 'search', prefix || 'edit', prefix || 'erase', prefix || 'administer');
END $$;

REVOKE EXECUTE ON FUNCTION append_entry, blank_hashes, count_entries, require_entry FROM PUBLIC;
