-- Only the owner may write to the log. Everybody else goes through these functions.

-- Outside the hash: they let the guards find what a transaction has logged.
ALTER TABLE log ADD made_in text COLLATE "C", ADD about text COLLATE "C";
CREATE INDEX log_by_transaction ON log (made_in, about) WHERE made_in IS NOT NULL;
-- A workstation looks for a rare action or an earlier state without reading the whole log.
CREATE INDEX log_by_action ON log (action, number);
CREATE INDEX log_by_hash ON log USING hash (hash);

-- With the time, since a restored gallery meets the same transaction numbers again.
CREATE FUNCTION this_transaction() RETURNS text
LANGUAGE sql RETURN pg_current_xact_id()::text || ' ' || extract(epoch FROM now())::text;

CREATE FUNCTION require(relation text, privilege text) RETURNS void
LANGUAGE plpgsql AS $$ BEGIN
    IF NOT has_table_privilege(session_user, 'face_analyst.' || relation, privilege) THEN
        RAISE insufficient_privilege USING MESSAGE = 'that entry is not yours to log';
    END IF;
END $$;

-- A string as `audit.fingerprint` writes it: JSON in ASCII, with UTF-16 escapes.
CREATE FUNCTION ascii_json(plain text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    IF plain !~ '[^ -~]' THEN
        RETURN to_json(plain);
    END IF;
    RETURN (
        SELECT string_agg(CASE
            WHEN code < 127 THEN letter
            WHEN code < 65536 THEN E'\\u' || lpad(to_hex(code), 4, '0')
            ELSE E'\\u' || to_hex(55232 + code / 1024) || E'\\u' || to_hex(56320 + code % 1024)
        END, '' ORDER BY place)
        FROM string_to_table(to_json(plain)::text, NULL) WITH ORDINALITY AS letters (letter, place),
            ascii(letter) AS code
    );
END $$;

CREATE FUNCTION highest_entry() RETURNS integer
LANGUAGE plpgsql AS $$ BEGIN
    RETURN greatest((SELECT log_entries FROM format), (SELECT max(number) FROM log));
END $$;

CREATE FUNCTION append_entry(action text, content text) RETURNS log
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp AS $$
DECLARE
    -- JSON may escape a NUL or half a character, which PostgreSQL cannot read.
    data jsonb := regexp_replace(content, '\\u(0000|d[89a-f]..)', '\\u003f', 'gi');
    entry log;
BEGIN
    IF jsonb_typeof(data) <> 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a log entry is a JSON object';
    ELSIF action IN ('create gallery', 'format raised') THEN
        PERFORM require('log', 'INSERT');
    ELSIF action IN ('change model', 'copy gallery') THEN
        PERFORM require('models', 'INSERT');
    ELSIF action IN ('redact entry', 'remove person', 'remove photo', 'remove probe') THEN
        PERFORM require('photos', 'DELETE');
    ELSIF data ? 'seal' THEN
        PERFORM require('photos', 'INSERT');
    END IF;
    PERFORM pg_advisory_xact_lock(:turn);
    -- Under an old snapshot this number is taken and the insert fails, so the chain cannot fork.
    entry.number := highest_entry() + 1;
    entry.time := to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"+00:00"');
    entry."user" := session_user;
    entry.action := action;
    entry.content := content;
    entry.previous := coalesce((SELECT hash FROM log ORDER BY number DESC LIMIT 1), repeat('0', 64));
    entry.hash := encode(sha256(convert_to(format(
        '[%s,"%s",%s,%s,%s,%s]', entry.number, entry.time, ascii_json(entry."user"),
        ascii_json(action), ascii_json(content), ascii_json(entry.previous)
    ), 'UTF8')), 'hex');
    entry.made_in := this_transaction();
    IF data ? 'seal' THEN
        entry.about := coalesce(
            'photos ' || (data ->> 'photo'), 'records ' || (data ->> 'record'),
            'changes ' || (data ->> 'change'), 'probes ' || (data ->> 'probe')
        );
    END IF;
    INSERT INTO log VALUES (entry.*);
    RETURN entry;
END $$;

-- Format 1 logged the hash of a probe's file. An erasure may blank that, and nothing else.
CREATE FUNCTION blank_hashes(entry integer, blanked text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = face_analyst, pg_temp AS $$ BEGIN
    UPDATE log SET content = blanked
    WHERE number = entry AND action = 'search' AND number <= (SELECT format_1_entries FROM gallery)
        AND content LIKE replace(
            regexp_replace(blanked, '[\\%_]', '\\\&', 'g'), rpad('erased', 64, '-'), repeat('_', 64)
        )
        AND regexp_replace(content, '[0-9a-f]{64}', rpad('erased', 64, '-'), 'g')
            = regexp_replace(blanked, '[0-9a-f]{64}', rpad('erased', 64, '-'), 'g');
    IF NOT FOUND THEN
        RAISE insufficient_privilege USING MESSAGE = 'the log cannot be altered';
    END IF;
END $$;
