"""What was stored must open for ever. The fixtures are the Rust tests', which describe them."""

import base64
import hashlib
import io

from evenkeel_crypto import PrivateKey, PublicKey, age, hpke, passwords, stream
from kit import AEADS, CATALOGUE, CHECKOUT, unhex

LIBRARY = CHECKOUT / "crates/evenkeel/tests"
KEY_FILES = LIBRARY / "public_key/key_files/fixtures"
IDENTITY = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX"
POST_QUANTUM = "AGE-SECRET-KEY-PQ-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ0HGUHW"


def rows(name):
    found = [line.split() for line in (LIBRARY / name).read_text().splitlines()]
    assert found, name
    return found


def test_a_message_of_each_aead():
    stored = dict(rows("symmetric/aead/stored.txt"))
    for name in CATALOGUE["aead"]:
        key, boxed = AEADS[name](b"\3" * len(AEADS[name].generate_key())), unhex(stored[name])
        assert key.decrypt(boxed, aad=b"row 1") == b"kept for ever"
        assert key.decrypt_batch([boxed], aad=b"row 1") == [b"kept for ever"]


def test_the_raw_key_and_a_message_of_each_kem():
    keys = dict(rows("public_key/hpke/stored_keys.txt"))
    for name, message in rows("public_key/hpke/stored.txt"):
        raw, boxed = base64.b64decode(keys[name]), base64.b64decode(message)
        key = PrivateKey.from_bytes(name, raw)
        assert key.to_bytes() == raw
        assert hpke.decrypt(key, boxed, info=b"order 17") == b"attack at dawn"


def test_key_files():
    for name in "x25519", "ed25519", "p256", "rsa", "ml-kem-512", "ml-dsa-44", "x-wing":
        file = (KEY_FILES / f"{name}.pem").read_text()
        key = PrivateKey.parse(file)
        assert file.startswith(key.to_pem() + key.public_key().to_pem())

    for name, form, digest in rows("public_key/key_files/stored.txt"):
        key = PrivateKey.parse((KEY_FILES / f"{name}.pem").read_text())
        secret, published = (getattr(each, f"to_{form}")() for each in (key, key.public_key()))
        assert hashlib.sha256((secret + published).encode()).hexdigest().startswith(digest)
        assert PrivateKey.parse(secret).public_key() == PublicKey.parse(published)


def test_key_files_under_a_passphrase():
    _, _, *locked = (KEY_FILES / "p256-other-forms.pem").read_text().split("-----BEGIN")
    keys = [PrivateKey.parse(f"-----BEGIN{each}", passphrase="clé de sol") for each in locked]
    expected = PrivateKey.parse((KEY_FILES / "p256.pem").read_text()).to_bytes()
    assert [key.to_bytes() for key in keys] == [expected] * 2


def test_a_password_hash_with_a_pepper():
    stored = "$argon2id$v=19$m=32,t=2,p=2$MDEyMzQ1Njc4OWFiY2RlZg$ZT0z095yarAlJywzFSVR1OHlOWOZZQkC3DajfMcJNhA"
    assert passwords.Policy(secret=b"pepper").verify("correct horse", stored) is None


def test_streams():
    for size in 16, 32:
        with (LIBRARY / f"stream/fixtures/cobblestone-{8 * size}.bin").open("rb") as file:
            plaintext = stream.Reader(file, bytes(range(size)), context=b"fixture").read()
        assert plaintext == bytes(index % 251 for index in range((16 << 10) + 100))


def test_age_files():
    short = (CHECKOUT / "crates/age/tests/age/two-chunks.bin").read_bytes()
    two_chunks = short[:-45] + bytes(64 << 10) + short[-45:]
    post_quantum = (CHECKOUT / "crates/cli/tests/fixtures/post-quantum.age").read_bytes()
    for file, identity, start, rest in [
        (two_chunks, IDENTITY, 64 << 10, b"kept for ever"),
        (post_quantum, POST_QUANTUM, 0, b"attack at dawn\n"),
    ]:
        assert age.decrypt(file, identities=identity)[start:] == rest
        assert age.Reader(io.BytesIO(file), identities=identity).read()[start:] == rest
