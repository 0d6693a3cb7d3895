from itertools import permutations

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.fallback_log import log_gallery_use
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.copying import copy_gallery
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import crowd

ROLES = ("search", "edit", "erase", "administer")
ENTRY = "SELECT append_entry('note', '{}');"


@pytest.fixture(scope="module")
def lab(server):
    """The owner's address, and one for a member of each role."""
    with crowd.add(Gallery.create(server.database()), range(9), [crowd.encoder()]) as gallery:
        owner = gallery.location
    return {"own": owner} | {role: server.member(owner, role) for role in ROLES}


@pytest.mark.parametrize("rank", range(4))
def test_each_role_does_its_own_work_and_that_of_those_below(lab, opened, tmp_path, rank):
    gallery = opened(lab[ROLES[rank]])
    jobs = (
        lambda: (gallery.log("export", {}), crowd.assert_true_templates(gallery, crowd.encoder())),
        lambda: (crowd.add(gallery, [20 + rank]), people.merge_people(gallery, 1, [2 + rank])),
        lambda: remove_people(gallery, [9 - rank]),
        lambda: copy_gallery(gallery, tmp_path / "copy"),
    )
    for job in jobs[: rank + 1]:
        job()
    for role, job in list(zip(ROLES, jobs, strict=True))[rank + 1 :]:
        with pytest.raises(Refusal, match=r"You may not .* give you the role") as refused:
            job()
        assert str(refused.value).endswith(f"_{role}.")
    assert gallery.latest_events(1)[0].user == lab[ROLES[rank]].user
    assert problems_of(gallery.database, silent) == []


@pytest.mark.parametrize(
    ("role", "script"),
    [
        ("search", f"{ENTRY} UPDATE people SET doubt = 'x'"),
        ("search", "INSERT INTO templates (encoder, slot, template) VALUES ('other', 0, '[1]')"),
        ("search", """SELECT append_entry('enroll', '{"photo":1,"seal":"x"}')"""),
        ("search", "SELECT append_entry('note', 'no JSON')"),
        ("edit", f"{ENTRY} DELETE FROM photos WHERE id = 1"),
        ("edit", """SELECT append_entry('remove person', '{"person":1}')"""),
        ("edit", "INSERT INTO templates VALUES ('other', 0, '[1]', 'somebody else')"),
        ("edit", "DELETE FROM records WHERE id = 1"),
        ("erase", f"{ENTRY} UPDATE gallery SET model = 'x'"),
        ("erase", "CALL set_role(session_user, 'search')"),
        ("administer", "CALL set_role(session_user, 'administer')"),
        ("administer", "CALL set_role('keeper', 'own')"),
        ("administer", "CALL set_role(current_database() || '_edit', NULL)"),
        ("administer", f"{ENTRY} DELETE FROM templates"),
        ("administer", f"{ENTRY} UPDATE templates SET template = '[1]'"),
        ("administer", f"{ENTRY} UPDATE photos SET slot = NULL WHERE id = 1"),
        ("administer", f"{ENTRY} DELETE FROM sampling"),
        ("administer", "UPDATE log SET content = '{}'"),
        ("administer", "DELETE FROM log"),
        ("administer", "TRUNCATE log"),
        ("administer", "INSERT INTO log VALUES (999, '', '', '', '', '', '')"),
        ("administer", "SELECT blank_hashes(1, '{}')"),
        ("administer", "UPDATE format SET log_entries = 0"),
        ("administer", f"{ENTRY} UPDATE gallery SET format_1_entries = 99"),
        ("administer", "ALTER TABLE records DISABLE TRIGGER logged"),
        ("administer", "UPDATE people SET identifier = 'x'"),
        ("administer", "UPDATE crops SET image = ''"),
        ("administer", f"{ENTRY} UPDATE records SET name = 'Framed' WHERE id = 1"),
        ("administer", f"{ENTRY} DELETE FROM photos WHERE id = 1"),
    ],
)
def test_the_server_itself_refuses_what_a_role_may_not_do(server, lab, role, script):
    from psycopg import errors

    refusals = (errors.InsufficientPrivilege, errors.ForeignKeyViolation, errors.DataError)
    with pytest.raises(refusals):
        server.sql(script, lab[role].name, lab[role].user)


def test_an_administrator_gives_out_roles_and_a_stranger_has_none(server, lab, opened):
    name = lab["own"].name
    server.sql("CREATE ROLE newcomer LOGIN")
    with pytest.raises(Refusal, match="You may not search"):
        opened(server.address(name, "newcomer"))
    set_role(server, lab["administer"], "'newcomer', 'search'")
    gallery = opened(server.address(name, "newcomer"))
    assert gallery.latest_events(1)[0].data == {"login": "newcomer", "role": "search"}
    set_role(server, lab["administer"], "'newcomer', NULL")
    with pytest.raises(Refusal, match="Ask its administrator"):
        gallery.state()


def set_role(server, caller, arguments):
    server.sql(f"CALL set_role({arguments})", caller.name, caller.user)


def roles_of(server, login):
    held = f"SELECT roleid::regrole::text FROM pg_auth_members WHERE member = '{login}'::regrole"
    return [role.partition("_")[2] for (role,) in server.sql(held)]


def test_the_owner_and_any_administrator_revoke_what_another_granted(server, lab):
    from psycopg import errors

    owner, one = lab["own"], lab["administer"]
    server.sql("CREATE ROLE leaver LOGIN; CREATE ROLE deputy LOGIN")
    set_role(server, owner, "'deputy', 'administer'")
    other = server.address(owner.name, "deputy")
    for giver, taker in permutations((owner, one, other), 2):
        set_role(server, giver, "'leaver', 'erase'")
        set_role(server, taker, "'leaver', 'search'")
        assert roles_of(server, "leaver") == ["search"]
        set_role(server, giver, "'leaver', NULL")
        assert roles_of(server, "leaver") == []
    with pytest.raises(errors.InsufficientPrivilege):  # Nobody else could take it back.
        server.sql(f"GRANT {owner.name}_search TO leaver", other.name, other.user)
    set_role(server, other, "'leaver', 'edit'")
    set_role(server, owner, "'deputy', NULL")
    assert (roles_of(server, "deputy"), roles_of(server, "leaver")) == ([], ["edit"])


@pytest.mark.parametrize("by_a_group", [False, True])
def test_a_grant_that_cannot_be_revoked_names_who_must(server, lab, by_a_group):
    from psycopg import errors

    login, given = server.member(lab["own"], "edit").user, f"{lab['own'].name}_edit"
    if by_a_group:
        server.sql(f"CREATE ROLE of_{login} LOGIN IN ROLE {login}")
        login, given = f"of_{login}", login
    said = f"postgres must first run REVOKE {given} FROM {login}"
    with pytest.raises(errors.InsufficientPrivilege, match=said):
        set_role(server, lab["administer"], f"'{login}', NULL")


def test_templates_cannot_lie_in_wait_for_a_colleagues_booking(server, address, opened):
    editor, encoder = server.member(address, "edit"), crowd.encoder()
    planted = "INSERT INTO templates (encoder, slot, template) SELECT encoder, 5, template"
    server.sql(f"{planted} FROM templates WHERE slot = 0", editor.name, editor.user)
    crowd.assert_true_templates(crowd.add(opened(address), [5], [encoder]), encoder)


def test_a_superuser_makes_the_roles_for_an_owner_who_may_not(server, opened):
    name = server.database().name
    server.sql(f"CREATE ROLE humble LOGIN; ALTER DATABASE {name} OWNER TO humble")
    Gallery.create(address := server.address(name, "humble")).close()
    server.sql("CALL face_analyst.make_roles()", name)
    server.sql("CREATE ROLE clerk LOGIN")
    set_role(server, address, "'clerk', 'edit'")
    assert crowd.add(opened(server.address(name, "clerk")), [1]).state().people == 1


def test_an_entry_has_the_servers_time_and_user_in_any_script(server, lab, opened, monkeypatch):
    monkeypatch.setattr("analyst_app.storage.audit.datetime", None)
    gallery = opened(server.member(lab["own"], "search", "Zoë 李 \U0001f600"))
    gallery.log("é\t\x7f", {"text": '"\\ \0 \ud800 \\u0000 é'})
    (entry,) = gallery.latest_events(1)
    assert entry.intact and entry.user == "Zoë 李 \U0001f600" and entry.time.endswith("+00:00")


def test_a_use_that_the_server_cannot_log_is_refused(server, lab, opened, monkeypatch, home):
    monkeypatch.setattr("analyst_app.storage.database.PATIENCE", 0.05)
    with opened(lab["edit"]).edit(), pytest.raises(Refusal, match="being changed"):
        log_gallery_use(opened(lab["search"]), "export", {}, None)
    assert list(home.iterdir()) == []


def test_verifying_misses_a_guard_and_the_end_of_the_log(server, address, opened):
    script = "DROP TRIGGER logged ON photos; DROP TRIGGER followed ON photos"
    server.sql(f"{script}; DELETE FROM log WHERE number = 11", address.name)
    database = opened(address).database
    assert "“photos”" in database.damage()[0] and "follow the photos" in database.damage()[1]
    assert "Log entry 11 is missing." in problems_of(database, silent)
