-- Four roles, named after the database. Each includes the one before it.

CREATE PROCEDURE make_roles()
LANGUAGE plpgsql SET search_path = face_analyst, pg_temp AS $$
DECLARE
    prefix text := current_database() || '_';
    keeper regrole := (SELECT nspowner FROM pg_namespace WHERE nspname = 'face_analyst');
    kind text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['search', 'edit', 'erase', 'administer'] LOOP
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = prefix || kind) THEN
            EXECUTE format('CREATE ROLE %I', prefix || kind);
        END IF;
        IF NOT pg_has_role(keeper, prefix || kind, 'MEMBER WITH ADMIN OPTION') THEN
            EXECUTE format('GRANT %I TO %s WITH ADMIN OPTION', prefix || kind, keeper);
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
        GRANT INSERT (encoder, slot, template) ON templates TO %2$I;
        GRANT UPDATE (people, faces, waiting, digest) ON gallery TO %2$I;
        GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA face_analyst TO %2$I;

        GRANT %2$I TO %3$I;
        GRANT DELETE ON photos, probes TO %3$I;
        GRANT EXECUTE ON FUNCTION blank_hashes TO %3$I;

        GRANT %3$I TO %4$I;
        GRANT EXECUTE ON PROCEDURE set_role TO %4$I;
        GRANT INSERT, DELETE ON models TO %4$I;
        GRANT UPDATE (model) ON gallery TO %4$I;
    $grants$, prefix || 'search', prefix || 'edit', prefix || 'erase', prefix || 'administer');
END $$;

-- Give a login one of the roles in place of any other, or with NULL none. Only a role's grantor
-- can take it away, so this grants them all in the owner's name.
CREATE PROCEDURE set_role(login text, kind text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp
SET client_min_messages = error AS $$
DECLARE
    prefix text := current_database() || '_';
    roles text[] := ARRAY[
        prefix || 'search', prefix || 'edit', prefix || 'erase', prefix || 'administer'
    ];
    way record;
BEGIN
    IF login = ANY(roles) OR prefix || kind <> ALL(roles) THEN
        RAISE invalid_parameter_value
        USING MESSAGE = 'give a login, and search, edit, erase, administer or NULL';
    ELSIF (kind = 'administer' OR pg_has_role(login, roles[4], 'MEMBER'))
        AND NOT pg_has_role(session_user, current_user, 'MEMBER') THEN
        RAISE insufficient_privilege
        USING MESSAGE = format('only the owner, %s, may change who administers', current_user);
    END IF;
    EXECUTE format('REVOKE %I, %I, %I, %I FROM %I', VARIADIC roles || login);
    -- A superuser's grant is left, and so is one that comes by way of a group.
    FOR way IN
        SELECT roleid::regrole AS given, grantor::regrole FROM pg_auth_members
        WHERE member = quote_ident(login)::regrole AND pg_has_role(roleid, roles[1], 'MEMBER')
    LOOP
        RAISE insufficient_privilege USING MESSAGE = format(
            'nothing was changed: %s must first run REVOKE %s FROM %I', way.grantor, way.given, login
        );
    END LOOP;
    IF kind IS NOT NULL THEN
        EXECUTE format('GRANT %I TO %I', prefix || kind, login);
    END IF;
    PERFORM append_entry('set role', json_build_object('login', login, 'role', kind)::text);
END $$;

REVOKE EXECUTE ON ROUTINE
    append_entry, blank_hashes, count_entries, require_entry, follow_photo, set_role
FROM PUBLIC;
