import shutil
import subprocess

import pytest

from benchpub.integrity.signing import PASSWORD_VARIABLE, load_signer
from benchpub.study.problems import StudyError
from sites import FILES, findings, make_key, report, sealed_site, snapshot
from support import cli

SIGNATURE = "manifest.json.minisig"
needs_minisign = pytest.mark.skipif(not shutil.which("minisign"), reason="minisign is not installed")


def run_minisign(*args):
    subprocess.run(["minisign", *args], check=True, capture_output=True, stdin=subprocess.DEVNULL)


@pytest.fixture
def public(site, tmp_path):
    secret, public = make_key(tmp_path)
    sealed_site(site, signer=load_signer(secret))
    return public


@needs_minisign
def test_minisign_and_benchpub_accept_each_others_keys_and_signatures(site, tmp_path):
    secret, public = tmp_path / "m.key", tmp_path / "m.pub"
    run_minisign("-G", "-W", "-s", secret, "-p", public)
    run_minisign("-S", "-s", secret, "-m", site / "manifest.json")
    assert report(site, "--key", public, code=0)["signature"] == "valid"
    sealed_site(site, signer=load_signer(secret))
    run_minisign("-V", "-H", "-p", public, "-m", site / "manifest.json")


def test_the_key_may_be_a_file_or_its_text(location, public):
    for key in (public, public.read_text(), public.read_text().split()[-1]):
        assert "signed with the key" in cli("verify", location, "--key", key).output


def test_without_a_key_a_signature_shows_no_authorship(site, public):
    assert report(site, code=0)["signature"] == "unchecked"
    assert "integrity, not authorship" in cli("verify", site).output


def test_another_key_is_rejected(site, public, tmp_path):
    assert findings(site, "--key", make_key(tmp_path, "stranger")[1]) == {SIGNATURE: "unverified"}


@pytest.mark.parametrize("cover", ["old signature", "no signature", "own signature"])
def test_a_site_with_redone_hashes_fails_with_the_key(site, public, tmp_path, cover):
    forger = load_signer(make_key(tmp_path, "forger")[0]) if cover == "own signature" else None
    sealed_site(site, FILES | {"index.html": b"forged"}, forger)
    if cover == "no signature":
        (site / SIGNATURE).unlink()
    assert list(findings(site, "--key", public)) == [SIGNATURE]


def test_a_damaged_or_lost_signature_is_named_even_without_a_key(site, location, public):
    (site / SIGNATURE).write_bytes((site / SIGNATURE).read_bytes().replace(b"hashed", b"edited"))
    assert findings(location) == {SIGNATURE: "changed"}
    (site / SIGNATURE).unlink()
    assert findings(location) == {SIGNATURE: "missing"}


def test_a_damaged_site_is_never_called_signed(site, public):
    (site / "index.html").write_text("forged")
    assert "signed with the key" not in cli("verify", site, "--key", public, code=1).output


def test_signing_gives_the_same_bytes_at_any_time(site, public, tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 2e9)
    again = sealed_site(tmp_path / "again", signer=load_signer(public.with_suffix(".key")))
    assert snapshot(again) == snapshot(site)


def test_a_password_comes_from_the_variable_or_a_prompt(tmp_path, monkeypatch):
    secret, public = make_key(tmp_path, password="pässword")
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    with pytest.raises(StudyError, match="needs a password"):
        load_signer(secret)
    with pytest.raises(StudyError, match="does not open"):
        load_signer(secret, lambda: "wrong")
    assert load_signer(secret, lambda: "pässword").public_key in public.read_text()
    monkeypatch.setenv(PASSWORD_VARIABLE, "pässword")
    assert load_signer(secret).public_key in public.read_text()


def test_swapped_keys_are_explained_and_the_secret_one_is_not_printed(site, tmp_path):
    secret, public = make_key(tmp_path)
    with pytest.raises(StudyError, match="not a minisign secret key"):
        load_signer(public)
    for key in (secret, secret.read_text(), "", "missing.pub"):
        output = cli("verify", site, "--key", key, code=2).output
        assert "Expected a minisign public key" in output
        assert secret.read_text().split()[-1] not in output
